import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { requireCatalog } from "../catalog/status";
import { connect, type Database, disconnect } from "../database/connect";
import { endSessions } from "../database/end-sessions";
import { TidemarkError } from "../errors";
import { databaseUrl, type GlobalOptions } from "./options/global";
import { exitWithProblem } from "./output/problem";
import { stopSignal } from "./stop-signal";

type Work = (db: Database, signal: AbortSignal) => Promise<void>;

interface Interruption {
  /** The work watches the signal and winds up by itself. */
  stopsItself?: boolean;
}

/** The application_name by which tidemark.audit_source() knows a command. */
const CLI_SESSION = "tidemark cli";

/** How long interrupted work gets to undo itself, as `create` does by dropping a half-made view. */
const UNWIND_MS = 5000;

async function runInterruptibly(
  work: Work,
  db: Database,
  signal: AbortSignal,
  options: GlobalOptions,
): Promise<void> {
  const name = `${CLI_SESSION} ${randomBytes(6).toString("hex")}`;
  db.$client.options.connection.application_name = name;
  const working = work(db, signal);
  const succeeded = working.then(
    () => true,
    () => false,
  );
  await Promise.race([succeeded, once(signal, "abort")]);
  if (!signal.aborted) return working;
  await endSessions(databaseUrl(options), name);
  if (await Promise.race([succeeded, setTimeout(UNWIND_MS, false, { ref: false })])) return;
  await endSessions(databaseUrl(options), name);
  const message = "Interrupted. Work that had not been committed was rolled back.";
  exitWithProblem(new TidemarkError("interrupted", message), options);
  process.exit();
}

export async function withDatabase(
  options: GlobalOptions,
  work: Work,
  { stopsItself }: Interruption = {},
): Promise<void> {
  const db = connect(databaseUrl(options));
  const signal = stopSignal();
  try {
    await (stopsItself ? work(db, signal) : runInterruptibly(work, db, signal, options));
  } finally {
    await disconnect(db);
  }
}

/** As withDatabase, for the commands that need this build's catalog. */
export function withCatalog(options: GlobalOptions, work: Work, interruption?: Interruption): Promise<void> {
  const checked: Work = (db, signal) => {
    if (interruption?.stopsItself) db.$client.options.connection.application_name = CLI_SESSION;
    return requireCatalog(db).then(() => work(db, signal));
  };
  return withDatabase(options, checked, interruption);
}
