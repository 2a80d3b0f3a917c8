import { sql } from "drizzle-orm";
import { alertChecks } from "../../catalog/schema/monitoring";
import type { Executor } from "../../database/connect";
import { rolledBack } from "../../database/rolled-back";
import { describeError, type Problem } from "../../errors";
import type { Context } from "../../maintenance/context";
import { exclusively } from "../../maintenance/exclusively";
import { restAfter } from "../../maintenance/repeat";
import { type Reading, SOURCES } from "./conditions";
import { reconcile } from "./reconcile";

export const CHECK_INTERVAL_MS = 10_000;
/** A check reads every view, so with many it comes less often and an idle server stays idle. */
const REST_PER_VIEW_MS = 60;
const LONGEST_INTERVAL_MS = 60_000;
/** How overdue a check must be before another server takes the watch. */
export const TAKE_OVER_MS = 20_000;

/** A source that cannot be read, say behind somebody's DDL, leaves its alerts as they are and the rest working. */
async function readSources(tx: Executor): Promise<{ readings: Reading[]; problems: Problem[] }> {
  const readings: Reading[] = [];
  const problems: Problem[] = [];
  await tx.execute(sql`SELECT set_config('statement_timeout', '2min', true), set_config('jit', 'off', true)`);
  for (const source of SOURCES) {
    await rolledBack(tx, source).then(
      (reading) => readings.push(reading),
      (error: unknown) => problems.push(describeError(error)),
    );
  }
  return { readings, problems };
}

/** Looks at every condition, if that is due and the watch is this server's. Returns what could not be read. */
export function checkAlerts({ db, clock }: Context, watcher: string): Promise<Problem[] | undefined> {
  return exclusively(db, "alerts", async (tx) => {
    const now = await clock.now(tx);
    const [last] = await tx.select().from(alertChecks);
    // A check from the future, left by a clock that was set back, must not stop the checks.
    if (last && last.checkedAt.getTime() <= now) {
      if (now < last.nextAt.getTime() + (last.watcher === watcher ? 0 : TAKE_OVER_MS)) return undefined;
    }
    const { readings, problems } = await readSources(tx);
    const kinds = readings.flatMap((reading) => reading.kinds);
    const conditions = readings.flatMap((reading) => reading.conditions);
    await reconcile(tx, now, ["database_lost", ...kinds], conditions);
    const viewStates = readings.find((reading) => reading.viewStates)?.viewStates ?? {};
    const views = Object.values(viewStates).reduce((sum, count) => sum + count, 0);
    const intervalMs = Math.max(CHECK_INTERVAL_MS, Math.min(views * REST_PER_VIEW_MS, LONGEST_INTERVAL_MS));
    const set = {
      watcher,
      checkedAt: new Date(now),
      nextAt: new Date(now + restAfter((await clock.now(tx)) - now, intervalMs)),
      viewStates,
    };
    await tx.insert(alertChecks).values(set).onConflictDoUpdate({ target: alertChecks.singleton, set });
    return problems;
  });
}

/** For a server that stops: lets the next take the watch at once. */
export async function handOver(db: Executor, watcher: string): Promise<void> {
  await db.execute(sql`
    UPDATE tidemark.alert_checks SET next_at = checked_at - ${TAKE_OVER_MS}::integer * interval '1 ms' WHERE watcher = ${watcher}`);
}
