import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { givingWay } from "../../database/give-way";
import { describeError, type Problem } from "../../errors";
import { analyzeBeforeCommit } from "../../views/analyze/analyze";
import { repairView } from "../../views/recompile";
import { callRefresh, recordFailure } from "../../views/refresh";
import { type Context, sqlTime } from "../context";
import { exclusively } from "../exclusively";
import { retryCause } from "../retry-rules";
import type { Candidate } from "./candidates";
import { EXPRESS_LANE } from "./lanes";
import { isInWindow, type Rules } from "./rules";

export type Attempt = "refreshed" | "skipped" | "lane taken" | "too slow" | Problem;

const EXPRESS_TIMEOUT_MS = 5000;
/** What tidemark.admit_rebuild() raises. */
const NEEDS_APPROVAL = "TM002";
const ANOTHER_REBUILD = "TM003";

/** A rebuild that was approved, or left to the window, takes as long as it takes. */
function timeoutFor(view: Candidate, lane: number, { timeoutMs }: Rules): number {
  if (view.rebuild) return 0;
  return lane === EXPRESS_LANE ? Math.min(timeoutMs, EXPRESS_TIMEOUT_MS) : timeoutMs;
}

const ROUTINE_TARGET_MS = 60_000;

/**
 * Looking for damage costs a sixth of a small refresh, so a view that is refreshed every few seconds is spared it.
 * A refresh that meets damage is still right, and leaves the view in a state that is not routine.
 */
function isRoutine({ state, targetMs, retryAt }: Candidate): boolean {
  return state === "stale" && retryAt === null && (targetMs ?? Infinity) < ROUTINE_TARGET_MS;
}

/**
 * Claims the view and sets the transaction up. The connection check ends the refresh of a server that was
 * killed, which would otherwise hold the view until it had finished.
 */
async function claim(
  tx: Executor,
  view: Candidate,
  timeoutMs: number,
  rules: Rules,
  now: number,
): Promise<boolean> {
  const claimed = await queryRows(
    tx,
    sql`SELECT set_config('statement_timeout', ${String(timeoutMs)}, true),
               set_config('tidemark.rebuilds', ${isInWindow(rules, now) ? "open" : "closed"}, true),
               CASE WHEN version() !~* 'windows|visual c|mingw' THEN set_config('client_connection_check_interval', '1s', true) END
        WHERE (${view.rebuild === null}::boolean OR pg_try_advisory_xact_lock(hashtextextended('tidemark rebuild', 0)))
          AND tidemark.claim_view(${view.id}::integer, ${view.lastRefreshAt}::timestamptz, ${sqlTime(now)})`,
  );
  return claimed.length > 0;
}

/** One try at refreshing a view in a lane. The lane is a lock, so all servers together have only so many. */
export async function attempt(
  context: Context,
  view: Candidate,
  lane: number,
  rules: Rules,
): Promise<Attempt> {
  const startedAt = performance.now();
  const timeoutMs = timeoutFor(view, lane, rules);
  const options = view.rebuild === "approved" ? ({ method: "complete" } as const) : {};
  /** Records the failure and backs the view off, unless the error is not the view's. */
  const failed = async (db: Executor, error: unknown): Promise<Attempt> => {
    const problem = describeError(error);
    if (context.signal?.aborted || retryCause(problem.code) === "catalog") throw error;
    if (problem.code === NEEDS_APPROVAL || problem.code === ANOTHER_REBUILD) {
      await db.execute(sql`SELECT tidemark.request_rebuild(${view.id}::integer, ${problem.message}::text)`);
      if (problem.code === ANOTHER_REBUILD) return "skipped";
      const message = `It needs a complete refresh, because ${problem.message}.`;
      return {
        code: "awaits_approval",
        message,
        hint: "Run `tidemark approve`, or set a maintenance window.",
      };
    }
    const timedOut = problem.code === "57014" && performance.now() - startedAt >= timeoutMs;
    if (timedOut && timeoutMs > 0 && timeoutMs < rules.timeoutMs) return "too slow";
    await recordFailure(db, view.id, startedAt, options, error);
    await db.execute(
      sql`SELECT tidemark.back_off(${view.id}::integer, ${sqlTime(await context.clock.now(db))})`,
    );
    return problem;
  };
  const refreshIfFree = async (tx: Executor): Promise<Attempt> => {
    if (!(await claim(tx, view, timeoutMs, rules, await context.clock.now(tx)))) return "skipped";
    try {
      // In a savepoint, so that the claim outlasts a failure and no other server repeats it.
      await givingWay(context, tx, () =>
        tx.transaction((inner) => callRefresh(inner, view, options).then(() => analyzeBeforeCommit(inner))),
      );
      return "refreshed";
    } catch (error) {
      await tx.execute(sql`SET LOCAL statement_timeout TO DEFAULT`);
      return failed(tx, error);
    }
  };
  try {
    // Waiting for a table's lock would keep the lane from others. The backoff does the retrying.
    if (!isRoutine(view)) await repairView(context.db, view.id, { triesOnce: true });
    return (await exclusively(context.db, `lane ${lane}`, refreshIfFree)) ?? "lane taken";
  } catch (error) {
    // A view whose refresh loses its connection would otherwise come first for ever.
    return failed(context.db, error);
  }
}
