import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import { requireCatalog } from "../catalog/status";
import { connect, type Database, disconnect } from "../database/connect";
import { TidemarkError } from "../errors";
import { databaseUrl, type GlobalOptions } from "./options";
import { exitWithProblem } from "./problem";
import { stopSignal } from "./stop-signal";

type Work = (db: Database, signal: AbortSignal) => Promise<void>;

interface Interruption {
  /** The work watches the signal and winds up by itself. */
  stopsItself?: boolean;
}

const interrupted = (): TidemarkError =>
  new TidemarkError("interrupted", "Interrupted. Work that had not been committed was rolled back.");

/**
 * PostgreSQL does not notice that a client has left until the statement ends, so an interrupted command
 * would go on working and holding locks. Its sessions get a name of their own by which to end them.
 */
function endSessionsOn(signal: AbortSignal, db: Database, options: GlobalOptions): () => Promise<void> {
  const name = `tidemark ${randomBytes(6).toString("hex")}`;
  db.$client.options.connection.application_name = name;
  const leave = async (): Promise<void> => {
    await connect(databaseUrl(options))
      .execute(sql`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ${name}`)
      .catch(() => {});
    exitWithProblem(interrupted(), options);
    process.exit();
  };
  let leaving = Promise.resolve();
  signal.addEventListener("abort", () => {
    leaving = leave();
  });
  return () => leaving;
}

export async function withDatabase(
  options: GlobalOptions,
  work: Work,
  { stopsItself }: Interruption = {},
): Promise<void> {
  const db = connect(databaseUrl(options));
  const signal = stopSignal();
  const leaving = stopsItself ? undefined : endSessionsOn(signal, db, options);
  try {
    await work(db, signal);
  } finally {
    await leaving?.();
    await disconnect(db);
  }
}

/** As withDatabase, for the commands that need this build's catalog. */
export function withCatalog(options: GlobalOptions, work: Work, interruption?: Interruption): Promise<void> {
  const checked: Work = (db, signal) => requireCatalog(db).then(() => work(db, signal));
  return withDatabase(options, checked, interruption);
}
