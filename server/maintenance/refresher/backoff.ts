import { type SQL, sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { sqlTime } from "../context";

const FIRST_PAUSE = sql`interval '5 seconds'`;
const LONGEST_PAUSE = sql`interval '10 minutes'`;

export function isBackingOff(viewId: SQL, lastRefreshAt: SQL, now: number): SQL {
  return sql`EXISTS (
    SELECT FROM tidemark.refresh_backoffs b
    WHERE b.view_id = ${viewId} AND b.last_refresh_at IS NOT DISTINCT FROM ${lastRefreshAt}
      AND b.retry_at > ${sqlTime(now)})`;
}

/** Counts a failure. The pause doubles with each one since the view was last refreshed. */
export async function backOff(db: Executor, viewId: number, now: number): Promise<void> {
  await db.execute(sql`
    INSERT INTO tidemark.refresh_backoffs (view_id, last_refresh_at, failures, retry_at)
    SELECT s.view_id, s.last_refresh_at, earlier + 1,
           ${sqlTime(now)} + least(${FIRST_PAUSE} * 2 ^ least(earlier, 20), ${LONGEST_PAUSE})
    FROM tidemark.mview_states s
    LEFT JOIN tidemark.refresh_backoffs b
      ON b.view_id = s.view_id AND b.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at,
    coalesce(b.failures, 0) AS earlier
    WHERE s.view_id = ${viewId}
    ON CONFLICT (view_id) DO UPDATE
    SET last_refresh_at = excluded.last_refresh_at, failures = excluded.failures, retry_at = excluded.retry_at`);
}
