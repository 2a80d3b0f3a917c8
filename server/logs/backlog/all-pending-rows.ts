import { sql } from "drizzle-orm";

/** For the rest of the transaction, large counts of log rows are estimates. See tidemark.count_log(). */
export const AT_A_GLANCE = sql`set_config('tidemark.glance', 'on', true)`;

/** Follows tidemark.views in the FROM clause of a query that reads every view. */
export const WITH_ALL_PENDING_ROWS = sql`LEFT JOIN tidemark.all_pending_rows() AS counted ON counted.view_id = id`;

/** With that join, the column pending_rows at a fraction of its cost. */
export const COUNTED_TOGETHER = sql`
  CASE WHEN state IN ('fresh', 'stale') THEN coalesce(counted.row_count, 0)
       WHEN state <> 'unknown' THEN tidemark.pending_rows(id) END`;
