import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { type ViewRow, viewColumns } from "./views";

export interface ViewDetail extends ViewRow {
  lastRefreshScn: number | null;
  dataSyncScn: number | null;
  isSynced: boolean;
  /** As it was written when the view was created. */
  definition: string;
  /** As it would be typed. */
  targetLag: string | null;
  retentionDays: number;
  isRetentionInherited: boolean;
  /** The maintained view that this adopted one copies, or the adopted one that copies this. */
  source: { id: number; name: string } | null;
  serves: { id: number; name: string } | null;
  /** How often it is verified, if it is. */
  verifyEvery: string | null;
  /** Why it should be made again from its saved text. */
  rebindReason: string | null;
  logs: { id: number; table: string }[];
  /** The Tidemark views that it reads. */
  upstream: { id: number; name: string }[];
}

const idAndName = sql`json_build_object('id', id, 'name', tidemark.view_name(id))`;

export async function readView(db: Executor, id: number): Promise<ViewDetail> {
  const [view] = await queryRows<ViewDetail>(
    db,
    sql`SELECT ${viewColumns}, v.last_refresh_scn AS "lastRefreshScn", v.data_sync_scn AS "dataSyncScn",
               v.is_synced AS "isSynced", m.query AS definition, tidemark.rebind_reason(v.id) AS "rebindReason",
               v.target_lag::text AS "targetLag",
               v.retention_period AS "retentionDays", v.retention_inherited AS "isRetentionInherited",
               (SELECT ${idAndName} FROM tidemark.mviews WHERE id = m.source_id) AS source,
               (SELECT ${idAndName} FROM tidemark.mviews WHERE source_id = m.id) AS serves,
               (SELECT every::text FROM tidemark.verify_schedules WHERE view_id = v.id) AS "verifyEvery",
               (SELECT coalesce(json_agg(json_build_object('id', r.log_id, 'table', name) ORDER BY name), '[]')
                FROM tidemark.mlog_readers r, tidemark.log_name(r.log_id) AS name WHERE r.view_id = v.id) AS logs,
               (SELECT coalesce(json_agg(json_build_object('id', up, 'name', tidemark.view_name(up)) ORDER BY up), '[]')
                FROM unnest(tidemark.upstream_first(ARRAY[v.id], true)) AS up WHERE up <> v.id) AS upstream
        FROM tidemark.views v JOIN tidemark.mviews m USING (id) WHERE v.id = ${id}::integer`,
  );
  if (view) return view;
  throw new TidemarkError(
    "not_found",
    `There is no view ${id}.`,
    "It may have been dropped, or replaced by one of the same name.",
  );
}
