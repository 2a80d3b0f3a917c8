import getPort from "get-port";

/** Taken from the system and left closed, to stand for an unreachable database. */
export const closedPort: number = await getPort({ host: "127.0.0.1" });

/** Keeps a connection that names no server away from the default one, which may be somebody's own. */
export const NO_DEFAULT_DATABASE: Record<string, string> = {
  PGHOST: "127.0.0.1",
  PGPORT: String(closedPort),
};
