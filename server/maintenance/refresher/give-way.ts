import { sql } from "drizzle-orm";
import { type Database, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { databaseClock } from "../clock";
import type { Context } from "../context";

/** With the time that a cancel takes, the longest that DDL, and the writers queued behind it, will wait. */
const WATCH_INTERVAL_MS = 100;

async function cancelIfInTheWay(db: Database, pid: number, isStopping: boolean): Promise<boolean> {
  const cancelled = await queryRows(
    db,
    sql`SELECT pg_cancel_backend(${pid}::integer)
        WHERE ${isStopping}::boolean OR EXISTS (
          SELECT FROM pg_locks
          WHERE CASE WHEN locktype = 'relation' AND NOT granted AND mode <> 'AccessShareLock'
                     THEN ${pid}::integer = ANY (pg_blocking_pids(pid)) END)`,
  );
  return cancelled.length > 0;
}

/**
 * Runs `work`, whose statements go to backend `pid`, and cancels them when the server stops or another
 * session waits for one of its table locks. The caller must hold that backend until this returns. Readers do
 * not count: only a native view's plain REFRESH makes them wait, and it would never finish if they cancelled it.
 */
export async function givingWay<Result>(
  { db, signal }: Context,
  pid: number,
  work: () => Promise<Result>,
): Promise<Result> {
  const ended = new AbortController();
  let gaveWay = false;
  const watch = async (): Promise<void> => {
    for (;;) {
      // Real time, whatever the context's clock: real sessions are waiting.
      await databaseClock.sleep(WATCH_INTERVAL_MS, ended.signal);
      if (ended.signal.aborted) return;
      // A look that fails, say for want of a connection, is no reason to stop looking.
      if (await cancelIfInTheWay(db, pid, signal?.aborted ?? false).catch(() => false)) gaveWay = true;
    }
  };
  const watching = watch();
  try {
    return await work().finally(() => {
      ended.abort();
      return watching;
    });
  } catch (error) {
    if (!gaveWay) throw error;
    throw new TidemarkError(
      "gave_way",
      "The refresh was cancelled because DDL was waiting for one of its tables.",
    );
  }
}
