import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { sql } from "drizzle-orm";
import { installCatalog } from "../server/catalog/install";
import { connect, type Database, disconnect, queryRows } from "../server/database/connect";
import type { Cluster } from "../server/local-postgres/cluster";
import { verifyView } from "../server/views/verify";

/** One comparison, of two figures from the same run. */
export interface Line {
  what: string;
  unit: "ms" | "tps" | "% of the time" | "% of a core" | "MB";
  tidemark: number;
  against: string;
  reference: number;
}

export type Suite = (bench: Bench) => AsyncGenerator<Line>;

export interface Bench {
  db: Database;
  url: string;
  /** Always on one connection, as a scheduler's or a DBA's statements would be. */
  run(statement: string): Promise<Record<string, unknown>[]>;
  /** Milliseconds. */
  time(statement: string): Promise<number>;
  pgbench(...args: string[]): Promise<string>;
  /** Runs the command line, which must have been built. */
  cli(...args: string[]): Promise<unknown>;
  /** Throws unless the view equals its query. */
  verify(view: string): Promise<void>;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function elapsed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs a suite in a database of its own. */
export async function* runSuite(cluster: Cluster, name: string, suite: Suite): AsyncGenerator<Line> {
  const admin = connect(cluster.url());
  await admin.execute(sql`CREATE DATABASE ${sql.identifier(name)}`);
  const url = cluster.url("postgres", name);
  const [db, session] = [connect(url), connect(`${url}?max=1`)];
  const run: Bench["run"] = (statement) => queryRows(session, sql.raw(statement));
  try {
    await installCatalog(db);
    yield* suite({
      db,
      url,
      run,
      time: (statement) => elapsed(() => run(statement)),
      pgbench: async (...args) =>
        (await promisify(execFile)(path.join(cluster.binaries, "pgbench"), [...args, url])).stdout,
      cli: (...args) =>
        promisify(execFile)(process.execPath, ["server/cli/tidemark.mjs", ...args], {
          env: { ...process.env, DATABASE_URL: url },
          maxBuffer: 2 ** 26,
        }),
      async verify(view): Promise<void> {
        if (!(await verifyView(db, view)).equal) throw new Error(`${view} differs from its query.`);
      },
    });
  } finally {
    await Promise.all([disconnect(db), disconnect(session)]);
    await admin.execute(sql`DROP DATABASE ${sql.identifier(name)} WITH (FORCE)`);
    await disconnect(admin);
  }
}
