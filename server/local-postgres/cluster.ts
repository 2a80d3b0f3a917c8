import { execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { sql } from "drizzle-orm";
import getPort from "get-port";
import pRetry, { AbortError } from "p-retry";
import { connect, disconnect } from "../database/connect";
import { TidemarkError } from "../errors";
import { findPostgresBinaries } from "./binaries";

export interface Cluster {
  /** Every role that callers create should be given this password. */
  password: string;
  /** The folder that holds psql, pgbench and pg_dump. */
  binaries: string;
  url(role?: string, database?: string): string;
  stop(): Promise<void>;
}

/** PostgreSQL refuses to run as root. */
function serverAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/**
 * Starts a private server on a free loopback port, creating its data under `folder` the first time.
 * When run as root, the folders above `folder` must be open to other users.
 */
export async function startCluster(folder: string, settings: Record<string, string> = {}): Promise<Cluster> {
  const binaries = findPostgresBinaries();
  if (!binaries) {
    throw new TidemarkError(
      "postgres_missing",
      "No PostgreSQL server is installed on this machine.",
      "Install PostgreSQL 15 or later, for example with `apt-get install postgresql`.",
    );
  }
  const account = serverAccount();
  const asServer: SpawnOptions = {
    ...account,
    cwd: folder,
    env: { PATH: process.env.PATH, NODE_ENV: "production" },
  };
  const data = path.join(folder, "data");
  const passwordFile = path.join(folder, "password");
  const logFile = path.join(folder, "postgres.log");

  if (!existsSync(path.join(data, "PG_VERSION"))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(passwordFile, randomBytes(16).toString("hex"), { mode: 0o600 });
    if (account) for (const file of [folder, passwordFile]) chownSync(file, account.uid, account.gid);
    const options = ["-U", "postgres", "-E", "UTF8", "--no-locale", "-A", "scram-sha-256", "--no-sync"];
    execFileSync(path.join(binaries, "initdb"), ["-D", data, "--pwfile", passwordFile, ...options], asServer);
  }

  const password = readFileSync(passwordFile, "utf8");
  const port = await getPort({ host: "127.0.0.1" });
  const flags = Object.entries({
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    ...settings,
  });
  const log = openSync(logFile, "a");
  const server = spawn(
    path.join(binaries, "postgres"),
    ["-D", data, ...flags.flatMap(([name, value]) => ["-c", `${name}=${value}`])],
    { ...asServer, stdio: ["ignore", log, log] },
  );
  const exited = once(server, "exit");
  const url = (role = "postgres", database = "postgres"): string =>
    `postgres://${role}:${password}@127.0.0.1:${port}/${database}`;

  await pRetry(
    async () => {
      if (server.exitCode !== null) {
        const cause = readFileSync(logFile, "utf8").trim().split("\n").slice(-3).join("\n");
        throw new AbortError(
          new TidemarkError(
            "postgres_failed",
            `PostgreSQL did not start:\n${cause}`,
            `Its log is ${logFile}.`,
          ),
        );
      }
      const db = connect(url());
      await db.execute(sql`SELECT`).finally(() => disconnect(db));
    },
    { retries: 1200, factor: 1, minTimeout: 50 },
  );

  return {
    password,
    binaries,
    url,
    async stop(): Promise<void> {
      // SIGINT is PostgreSQL's fast shutdown.
      server.kill("SIGINT");
      await exited;
    },
  };
}
