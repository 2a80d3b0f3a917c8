import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, fstatSync, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { sql } from "drizzle-orm";
import getPort from "get-port";
import pRetry, { AbortError } from "p-retry";
import { connect, disconnect } from "../database/connect";
import { TidemarkError } from "../errors";
import { findPostgresBinaries } from "./binaries.mjs";
import { type ClusterFolder, prepareFolder } from "./folder";

export interface Cluster {
  /** Every role that callers create should be given this password. */
  password: string;
  /** The folder that holds psql, pgbench and pg_dump. */
  binaries: string;
  url(role?: string, database?: string): string;
  stop(): Promise<void>;
}

/**
 * Becomes the server, beside a watcher that asks for a fast shutdown when standard input closes. The
 * system closes it however Node ends, so not even kill -9 leaves a server behind.
 */
const UNTIL_INPUT_CLOSES = 'exec 3<&0; (read -r _ <&3; kill -INT $$; exit 0) & exec "$@" </dev/null 3<&-';

const POLLING = { factor: 1, minTimeout: 50 };

/** A server that is shutting down writes to the same log, so the cause need not be in the last lines. */
function startFailure({ logFile, data }: ClusterFolder, logOffset: number): TidemarkError {
  const cause = readFileSync(logFile).subarray(logOffset).toString().trim();
  if (cause.includes('lock file "postmaster.pid" already exists')) {
    return new TidemarkError(
      "postgres_running",
      `PostgreSQL is already running in ${data}.`,
      "Stop it first.",
    );
  }
  return new TidemarkError(
    "postgres_failed",
    `PostgreSQL did not start:\n${cause}`,
    `Its log is ${logFile}.`,
  );
}

async function launch(
  folder: ClusterFolder,
  binaries: string,
  settings: Record<string, string>,
): Promise<Cluster> {
  const password = readFileSync(folder.passwordFile, "utf8");
  const port = settings.port ?? (await getPort({ host: "127.0.0.1" }));
  const flags = Object.entries({
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    ...settings,
  });
  const command = [
    path.join(binaries, "postgres"),
    "-D",
    folder.data,
    ...flags.flatMap(([name, value]) => ["-c", `${name}=${value}`]),
  ];
  const log = openSync(folder.logFile, "a");
  const logOffset = fstatSync(log).size;
  // Detached, because the terminal's Ctrl-C would otherwise stop the server before its clients.
  const server = spawn("/bin/sh", ["-c", UNTIL_INPUT_CLOSES, "sh", ...command], {
    ...folder.asServer,
    detached: true,
    stdio: ["pipe", log, log],
  });
  closeSync(log);
  const exited = once(server, "exit");
  const url = (role = "postgres", database = "postgres"): string =>
    `postgres://${role}:${password}@127.0.0.1:${port}/${database}`;
  const stop = async (): Promise<void> => {
    server.stdin?.destroy();
    await exited;
  };
  const answers = async (): Promise<void> => {
    if (server.exitCode !== null || server.signalCode) throw new AbortError(startFailure(folder, logOffset));
    const db = connect(url());
    await db.execute(sql`SELECT`).finally(() => disconnect(db));
  };
  await pRetry(answers, { ...POLLING, retries: 1200 }).catch(async (error) => {
    await stop();
    throw error;
  });
  return { password, binaries, url, stop };
}

/** False only while a server has the folder and means to keep it. */
function isBeingVacated({ data }: ClusterFolder): boolean {
  try {
    return /^stopping/m.test(readFileSync(path.join(data, "postmaster.pid"), "utf8"));
  } catch {
    return true;
  }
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
      "No PostgreSQL server of version 15 or later is installed on this machine.",
      "Install one, for example with `apt-get install postgresql`.",
    );
  }
  const prepared = prepareFolder(path.resolve(folder), binaries);
  // Straight after a kill -9, the previous server is still shutting down.
  return pRetry(() => launch(prepared, binaries, settings), {
    ...POLLING,
    retries: 200,
    shouldRetry: ({ error }) =>
      (error as Partial<TidemarkError>).code === "postgres_running" && isBeingVacated(prepared),
  });
}
