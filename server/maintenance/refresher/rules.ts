import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { nextRun } from "../../views/schedule/cron";
import { sqlTime } from "../context";

/** The scheduler's settings, and what the views' schedules ask of it. */
export interface Rules {
  parallel: number;
  timeoutMs: number;
  busySessions: number;
  isPaused: boolean;
  windowCron: string | null;
  windowTimeZone: string;
  windowLengthMs: number;
  shortestTargetMs: number | null;
  /** Differs whenever a view was created or dropped. */
  roster: string;
  /** The next cron run of any view. */
  nextRunAt: string | null;
}

export function readRules(db: Executor, now: number): Promise<Rules> {
  return queryRow(
    db,
    sql`SELECT refresh_parallel AS parallel, refresh_timeout_ms AS "timeoutMs", busy_sessions AS "busySessions",
               scheduler_paused AS "isPaused", window_cron AS "windowCron", window_time_zone AS "windowTimeZone",
               window_length_ms AS "windowLengthMs", asked.*
        FROM tidemark.settings, (
          SELECT 1000 * extract(epoch FROM min(target_lag) FILTER (WHERE NOT paused)) AS "shortestTargetMs",
                 min(next_run_at) FILTER (WHERE NOT paused AND next_run_at > ${sqlTime(now)}) AS "nextRunAt",
                 concat_ws(' ', count(*), max(id)) AS roster
          FROM tidemark.mviews) AS asked`,
  );
}

export function isInWindow({ windowCron, windowTimeZone, windowLengthMs }: Rules, now: number): boolean {
  const opensAt = windowCron ? nextRun(windowCron, windowTimeZone, now - windowLengthMs) : null;
  return opensAt !== null && opensAt.getTime() <= now;
}
