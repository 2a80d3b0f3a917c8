import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { sqlTime } from "../context";

/** A view that the scheduler may have to refresh. Times are milliseconds since the epoch. */
export interface Candidate {
  id: number;
  name: string;
  state: string;
  /** As text, which keeps the microseconds; null before the first refresh. */
  lastRefreshAt: string | null;
  /** For a view that was never refreshed, its creation. */
  behindSince: number;
  targetMs: number | null;
  cron: string | null;
  timeZone: string | null;
  /** The time of a cron run that has come. */
  runAt: number | null;
  isScheduled: boolean;
  isRefreshing: boolean;
  /** A materialized view of PostgreSQL's, adopted or not. */
  isNative?: boolean;
  /** The views beneath it that have nothing new for it yet. It waits while one of them is due. */
  comesAfter?: number[];
  expectedMs: number;
  retryAt: number | null;
  rebuild: "waiting" | "approved" | null;
  /** It holds a log that is near its cap. */
  isLaggard: boolean;
  /** A fast refresh would make it fresh. */
  suitsIdleTime: boolean;
}

const ms = (time: string) => sql.raw(`date_part('epoch', ${time}) * 1000`);

/**
 * The scheduled views that are not fresh, those whose cron time has come, and the `linked`; but none that is paused,
 * gone or without capture. Only those due by cron and the `inspected` (null: all) are checked for what DDL did to them.
 */
export function readCandidates(
  db: Executor,
  now: number,
  inspected: number[] | null,
  linked: number[],
): Promise<Candidate[]> {
  const hasCome = sql`v.next_run_at <= ${sqlTime(now)}`;
  const ids = inspected
    ? sql`${`{${inspected}}`}::integer[] || ARRAY(SELECT v.id FROM tidemark.mviews v WHERE ${hasCome} AND NOT v.paused)`
    : sql`NULL`;
  return queryRows<Candidate>(
    db,
    sql`SELECT v.id, v.created_name AS name, b.state, s.last_refresh_at::text AS "lastRefreshAt",
               ${ms("coalesce(b.behind_since, v.created_at)")} AS "behindSince", ${ms("v.target_lag")} AS "targetMs",
               v.cron, v.time_zone AS "timeZone", CASE WHEN ${hasCome} THEN ${ms("v.next_run_at")} END AS "runAt",
               v.target_lag IS NOT NULL OR v.cron IS NOT NULL AS "isScheduled", b.is_refreshing AS "isRefreshing",
               v.kind <> 'maintained' AS "isNative",
               coalesce(CASE WHEN b.state = 'needs complete refresh' THEN s.complete_ms END, s.last_ms, 0) AS "expectedMs",
               ${ms("o.retry_at")} AS "retryAt",
               CASE WHEN q.approved_at IS NOT NULL THEN 'approved'
                    WHEN q.view_id IS NULL THEN NULL
                    WHEN tidemark.expected_rebuild_ms(v.id) >= (SELECT large_rebuild_ms FROM tidemark.settings) THEN 'waiting' END AS rebuild,
               v.id IN (SELECT tidemark.cap_laggards()) AS "isLaggard",
               b.state = 'stale' AND NOT v.changes_unlogged AS "suitsIdleTime"
        FROM tidemark.view_backlogs(NULL, ${ids}) AS b
        JOIN tidemark.mviews v ON v.id = b.view_id
        LEFT JOIN tidemark.mview_states s ON s.view_id = v.id
        LEFT JOIN tidemark.refresh_backoffs o ON o.view_id = v.id AND o.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at
        LEFT JOIN tidemark.open_rebuilds() q ON q.view_id = v.id
        WHERE NOT v.paused AND CASE
          WHEN ${hasCome} OR q.approved_at IS NOT NULL OR (v.target_lag IS NOT NULL AND b.state <> 'fresh')
            OR v.id = ANY (${`{${linked}}`}::integer[])
          THEN b.state IN ('fresh', 'stale') OR (tidemark.view_is_intact(v.id) AND NOT tidemark.reads_stopped_log(v.id)) END`,
  );
}
