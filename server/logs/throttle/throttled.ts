import type { Database } from "../../database/connect";
import { describeError } from "../../errors";
import { commitAtOnce } from "../purge/commit-at-once";

const QUERY_CANCELED = "57014";

/** Runs a purge step under its log's timeout. One that runs out slows the log down, and gives undefined. */
export async function throttled<Row>(db: Database, logId: number, step: string): Promise<Row | undefined> {
  const id = BigInt(logId);
  try {
    return await commitAtOnce<Row>(
      db,
      `SELECT set_config('statement_timeout', timeout_ms::text, true) FROM tidemark.throttle(${id}); ${step}`,
    );
  } catch (error) {
    if (describeError(error).code !== QUERY_CANCELED) throw error;
    await commitAtOnce(db, `SELECT tidemark.adjust_throttle(${id}, slower => true)`);
    return undefined;
  }
}

/** How long to wait before the log's next step. */
export async function pauseOf(db: Database, logId: number): Promise<number> {
  const statement = `SELECT pause_ms AS ms FROM tidemark.throttle(${BigInt(logId)})`;
  return (await commitAtOnce<{ ms: number }>(db, statement)).ms;
}
