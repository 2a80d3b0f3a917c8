import { sql } from "drizzle-orm";

// Pages, alerts and metrics share these, so that they agree on what has failed.

/** Views whose last refresh failed. The state is asked too, since at level NONE a success leaves no record. */
export const failedRefreshes = sql`(
  SELECT s.view_id AS id, coalesce(r.reason, r.error_code, 'No cause was recorded.') AS message,
         EXISTS (SELECT FROM tidemark.refresh_failures f
                 WHERE f.view_id = s.view_id AND f.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at) AS is_unusable
  FROM tidemark.mview_states s, LATERAL (
    SELECT * FROM tidemark.refresh_stats WHERE view_id = s.view_id ORDER BY started_at DESC, id DESC LIMIT 1
  ) AS r
  WHERE NOT r.success
    AND r.started_at + coalesce(r.duration_ms, 0) * interval '1 ms' > coalesce(s.last_refresh_at, '-infinity')
) AS failed`;

/** Each task's last round. One that got past a failing view or log counts as failed too. */
export const lastRounds = sql`(
  SELECT r.*, r.status = 'fail' OR r.failed_views > 0 AS failed
  FROM tidemark.tasks t, LATERAL (SELECT * FROM tidemark.rounds WHERE task = t.task ORDER BY round DESC LIMIT 1) AS r
) AS latest`;
