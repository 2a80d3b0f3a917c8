import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { sqlTime } from "../context";

export interface DueView {
  id: number;
  name: string;
  /** As text, which keeps the microseconds; null before the first refresh. */
  lastRefreshAt: string | null;
}

/**
 * The views to refresh now, most overdue first. A view is due when its lag would pass four fifths of its
 * target by the end of a refresh that starts at the next look and takes twice as long as its last. The
 * other fifth is for waiting behind other views. One that was never refreshed lags from its creation.
 * A view that holds a log near its cap is due whatever its lag, and goes first.
 */
export function dueViews(db: Executor, now: number, lookIntervalMs: number): Promise<DueView[]> {
  return queryRows<DueView>(
    db,
    sql`SELECT v.id, v.name, v.last_refresh_at::text AS "lastRefreshAt"
        FROM tidemark.views v
        JOIN tidemark.mviews m USING (id)
        LEFT JOIN LATERAL (
          SELECT duration_ms FROM tidemark.refresh_stats
          WHERE view_id = v.id AND success ORDER BY started_at DESC LIMIT 1
        ) AS previous ON true,
        LATERAL (
          SELECT coalesce(v.lag, now() - m.created_at) AS lag,
                 (${lookIntervalMs}::float8 + 2 * coalesce(previous.duration_ms, 0)) * interval '1 ms' AS lead
        ) AS expected
        WHERE v.target_lag IS NOT NULL AND v.state NOT IN ('fresh', 'refreshing') AND NOT v.paused AND tidemark.view_is_intact(v.id)
          AND (expected.lag + expected.lead >= v.target_lag * 0.8 OR v.id IN (SELECT tidemark.cap_laggards()))
          AND NOT tidemark.is_backing_off(v.id, v.last_refresh_at, ${sqlTime(now)})
        ORDER BY v.id IN (SELECT tidemark.cap_laggards()) DESC, expected.lag - v.target_lag DESC, v.id`,
  );
}
