import type { Database } from "../../database/connect";
import { endRun } from "./end";
import { type PurgeRun, readPurgeRun } from "./read";

/** Stops a run, whichever process is running it. It removes no more rows once this has returned. */
export async function cancelPurge(db: Database, runId: number): Promise<PurgeRun> {
  await endRun(db, runId, "cancelled");
  return readPurgeRun(db, runId);
}
