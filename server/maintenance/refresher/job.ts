import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { describeError, type Problem } from "../../errors";
import { repairView } from "../../views/recompile";
import { callRefresh, recordFailure } from "../../views/refresh";
import { type Context, sqlTime } from "../context";
import { exclusively } from "../exclusively";
import type { ProblemLog } from "../problem-log";
import { type Job, restAfter } from "../repeat";
import { retryCause } from "../retry-rules";
import { type DueView, dueViews } from "./due-views";
import { givingWay } from "./give-way";

type Attempt = "refreshed" | "skipped" | Problem;

/** Locks the view unless it or its timestamp log is busy, or it was tried since it was found due. Returns our pid. */
async function claim(tx: Executor, view: DueView, now: number): Promise<number | undefined> {
  const [claimed] = await queryRows<{ pid: number }>(
    tx,
    sql`SELECT pg_backend_pid() AS pid FROM tidemark.mview_states s
        WHERE view_id = ${view.id} AND last_refresh_at IS NOT DISTINCT FROM ${view.lastRefreshAt}::timestamptz
          AND NOT tidemark.is_backing_off(s.view_id, s.last_refresh_at, ${sqlTime(now)})
        FOR NO KEY UPDATE SKIP LOCKED`,
  );
  if (!claimed) return undefined;
  const stamps = sql`SELECT tidemark.lock_stamps(${view.id}::integer, may_wait => false) AS locked`;
  return (await queryRow<{ locked: boolean }>(tx, stamps)).locked ? claimed.pid : undefined;
}

async function attempt(context: Context, view: DueView): Promise<Attempt> {
  const startedAt = performance.now();
  /** Records the failure and backs the view off, unless the error is not the view's. */
  const failed = async (db: Executor, error: unknown): Promise<Problem> => {
    const problem = describeError(error);
    if (context.signal?.aborted || retryCause(problem.code) === "catalog") throw error;
    await recordFailure(db, view.id, startedAt, {}, error);
    await db.execute(
      sql`SELECT tidemark.back_off(${view.id}::integer, ${sqlTime(await context.clock.now(db))})`,
    );
    return problem;
  };
  const refreshIfFree = async (tx: Executor): Promise<Attempt> => {
    const pid = await claim(tx, view, await context.clock.now(tx));
    if (pid === undefined) return "skipped";
    await tx.execute(sql`SET LOCAL statement_timeout TO DEFAULT`);
    try {
      // In a savepoint, so that the claim outlasts a failure and no other server repeats it.
      await givingWay(context, pid, () => tx.transaction((inner) => callRefresh(inner, view, {})));
      return "refreshed";
    } catch (error) {
      return failed(tx, error);
    }
  };
  try {
    await repairView(context.db, view.id);
    return (await exclusively(context.db, `refresh ${view.id}`, refreshIfFree)) ?? "skipped";
  } catch (error) {
    // A view whose refresh loses its connection would otherwise come first for ever.
    return failed(context.db, error);
  }
}

/** Refreshes views that have a target lag, one at a time, early enough to meet it. */
export function refresherJob(context: Context, problems: ProblemLog, intervalMs: number): Job {
  const { db, clock, signal } = context;
  return {
    name: "refresher",
    async run() {
      const look = await exclusively(db, "refresher", async (tx) => {
        const now = await clock.now(tx);
        const views = await dueViews(tx, now, intervalMs);
        return { views, costMs: (await clock.now(tx)) - now };
      });
      for (const view of look?.views ?? []) {
        if (signal?.aborted) break;
        const result = await attempt(context, view);
        const source = `refresh ${view.id}`;
        if (result === "refreshed") problems.clear(source);
        else if (result !== "skipped") problems.report(source, `The refresh of ${view.name} failed`, result);
      }
      return restAfter(look?.costMs ?? 0, intervalMs);
    },
  };
}
