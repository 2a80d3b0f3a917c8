import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { namedViews, nameHas, type Page, type PageRequest, readPage } from "./paging";

export type ViewState = "fresh" | "stale" | "refreshing" | "needs complete refresh" | "unusable" | "unknown";

export interface ViewRow {
  id: number;
  name: string;
  refreshMethod: "fast" | "force" | "complete";
  state: ViewState;
  stateReason: string | null;
  lagSeconds: number | null;
  /** Null when the view is refreshed on demand. */
  targetSeconds: number | null;
  pendingRows: number | null;
  lastRefreshAt: string | null;
  refreshedSecondsAgo: number | null;
  /** Why the latest refresh failed, if it did. */
  failure: string | null;
}

export interface ViewDetail extends ViewRow {
  lastRefreshScn: number | null;
  dataSyncScn: number | null;
  isSynced: boolean;
  /** As it was written when the view was created. */
  definition: string;
  logs: { id: number; table: string }[];
}

/** Of view `v`. A record from before its last good refresh is no longer its trouble. */
export const latestFailure = sql`(
  SELECT CASE WHEN NOT r.success THEN coalesce(r.reason, r.error_code, 'no cause was recorded') END
  FROM tidemark.refresh_stats r WHERE r.view_id = v.id ORDER BY r.started_at DESC, r.id DESC LIMIT 1)`;

/** Of view `v`: 3 for broken, down to 0 for nothing wrong. */
export const trouble = sql`
  CASE WHEN v.state = 'unusable' OR ${latestFailure} IS NOT NULL THEN 3
       WHEN v.lag > v.target_lag THEN 2
       WHEN v.state = 'needs complete refresh' THEN 1 ELSE 0 END`;

export const viewColumns = sql`
  v.id, v.name, v.refresh_method AS "refreshMethod", v.state, v.state_reason AS "stateReason",
  extract(epoch FROM v.lag) AS "lagSeconds", extract(epoch FROM v.target_lag) AS "targetSeconds",
  v.pending_rows AS "pendingRows", v.last_refresh_at AS "lastRefreshAt",
  extract(epoch FROM now() - v.last_refresh_at) AS "refreshedSecondsAgo", ${latestFailure} AS failure`;

export function listViews(db: Executor, request: PageRequest): Promise<Page<ViewRow>> {
  const worstFirst = sql`(SELECT ROW(${trouble}, coalesce(v.lag, interval '0')) FROM tidemark.views v WHERE v.id = named.id) DESC`;
  return readPage(db, request, {
    from: sql`${namedViews} WHERE ${nameHas(sql`name`, request)}`,
    order: request.order === "worst" ? sql`${worstFirst}, name, id` : sql`name, id`,
    row: sql`SELECT ${viewColumns} FROM tidemark.views v WHERE v.id = listed.id`,
  });
}

export async function readView(db: Executor, id: number): Promise<ViewDetail> {
  const [view] = await queryRows<ViewDetail>(
    db,
    sql`SELECT ${viewColumns}, v.last_refresh_scn AS "lastRefreshScn", v.data_sync_scn AS "dataSyncScn",
               v.is_synced AS "isSynced", m.query AS definition,
               (SELECT coalesce(json_agg(json_build_object('id', l.id, 'table', l.table_name) ORDER BY l.table_name), '[]')
                FROM tidemark.mlog_readers r JOIN tidemark.logs l ON l.id = r.log_id WHERE r.view_id = v.id) AS logs
        FROM tidemark.views v JOIN tidemark.mviews m ON m.id = v.id WHERE v.id = ${id}::integer`,
  );
  if (view) return view;
  throw new TidemarkError("not_found", `There is no view ${id}.`, "It may have been dropped.");
}

export function viewsById(db: Executor, ids: number[]): Promise<ViewRow[]> {
  return queryRows<ViewRow>(
    db,
    sql`SELECT ${viewColumns} FROM tidemark.views v, (SELECT ${`{${ids}}`}::integer[] AS ids) AS wanted
        WHERE v.id = ANY (wanted.ids) ORDER BY array_position(wanted.ids, v.id)`,
  );
}
