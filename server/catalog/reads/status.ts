import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { COUNTED_TOGETHER, WITH_ALL_PENDING_ROWS } from "../../logs/backlog/all-pending-rows";

/** A row of tidemark.views. */
export interface ViewStatus {
  id: number;
  name: string;
  kind: "maintained" | "native" | "adopted";
  refreshMethod: string;
  realTime: boolean;
  state: string;
  stateReason: string | null;
  lastRefreshScn: number | null;
  lastRefreshAt: string | null;
  lagSeconds: number | null;
  /** The part of that which changes spent in the views beneath it. */
  inheritedLagSeconds: number | null;
  /** With neither this nor `cron`, on demand. */
  targetLagSeconds: number | null;
  cron: string | null;
  timeZone: string | null;
  nextRunAt: string | null;
  paused: boolean;
  /** Until when the scheduler leaves it alone, after a failure or a cancel. */
  retryAt: string | null;
  rebuild: "waiting" | "approved" | null;
  expectedRebuildMs: number | null;
  pendingRows: number | null;
  retentionPeriod: number;
  retentionInherited: boolean;
}

/** A row of tidemark.logs. */
export interface LogStatus {
  id: number;
  tableName: string;
  rowCount: number;
  bytes: number;
  stones: number;
  purgeScn: number | null;
  heldBy: string | null;
  lastPurgeScn: number | null;
  lastPurgeDate: string | null;
  lastPurgeRows: number | null;
}

/** Every view, or the one with this id. */
export function readViews(db: Executor, id?: number): Promise<ViewStatus[]> {
  return queryRows<ViewStatus>(
    db,
    sql`SELECT id, name, kind, refresh_method AS "refreshMethod", real_time AS "realTime",
               state, state_reason AS "stateReason",
               last_refresh_scn AS "lastRefreshScn", last_refresh_at AS "lastRefreshAt",
               extract(epoch FROM lag) AS "lagSeconds", extract(epoch FROM target_lag) AS "targetLagSeconds",
               extract(epoch FROM inherited_lag) AS "inheritedLagSeconds",
               cron, time_zone AS "timeZone", next_run_at AS "nextRunAt", paused, retry_at AS "retryAt",
               rebuild, expected_rebuild_ms AS "expectedRebuildMs",
               ${id === undefined ? COUNTED_TOGETHER : sql`pending_rows`} AS "pendingRows", retention_period AS "retentionPeriod",
               retention_inherited AS "retentionInherited"
        FROM tidemark.views ${id === undefined ? WITH_ALL_PENDING_ROWS : sql`WHERE id = ${id}`} ORDER BY name`,
  );
}

/** Every log, or those with these ids. */
export function readLogs(db: Executor, ids?: number[]): Promise<LogStatus[]> {
  return queryRows<LogStatus>(
    db,
    sql`SELECT id, table_name AS "tableName", row_count AS "rowCount", bytes, stones, purge_scn AS "purgeScn",
               held_by AS "heldBy", last_purge_scn AS "lastPurgeScn", last_purge_date AS "lastPurgeDate",
               last_purge_rows AS "lastPurgeRows"
        FROM tidemark.logs ${ids && sql`WHERE id = ANY (${`{${ids}}`}::integer[])`} ORDER BY table_name`,
  );
}

export async function readLogIds(db: Executor): Promise<number[]> {
  const logs = await queryRows<{ id: number }>(db, sql`SELECT id FROM tidemark.logs ORDER BY table_name`);
  return logs.map(({ id }) => id);
}
