import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { findView } from "../../views/find";
import { requireTypedName, type TypedName } from "../../views/typed-name";

export interface HeldLog {
  logId: number;
  table: string;
  /** Changes that the view has not applied, and now never will. */
  pendingRows: number;
  /** What the next purge could remove that it cannot now. */
  freedBytes: number;
  /** The view that would set the watermark instead. */
  nextHolder: string | null;
}

export interface ReleasePreview {
  viewId: number;
  name: string;
  /** Empty when the view holds no log, so that a release would change nothing. */
  logs: HeldLog[];
  /** How long its last complete refresh took, which is what the release will cost. */
  completeMs: number | null;
  /** These decide whether a server would start that refresh by itself. */
  hasTargetLag: boolean;
  hasCron: boolean;
  isPaused: boolean;
}

export async function previewRelease(db: Executor, name: string): Promise<ReleasePreview> {
  const view = await findView(db, name);
  const logs = await queryRows<HeldLog>(
    db,
    sql`SELECT log_id AS "logId", tidemark.log_name(log_id) AS table,
               (SELECT coalesce(sum(row_count), 0) FROM tidemark.count_log(log_id, refreshed_to, true)) AS "pendingRows",
               tidemark.freed_bytes(log_id, view_id) AS "freedBytes",
               tidemark.view_name(tidemark.held_by(log_id, without => view_id)) AS "nextHolder"
        FROM tidemark.reader_positions WHERE view_id = ${view.id} AND left_out_because IS NULL ORDER BY 2`,
  );
  const cost = await queryRow<Omit<ReleasePreview, "viewId" | "name" | "logs">>(
    db,
    sql`SELECT s.complete_ms AS "completeMs", v.target_lag IS NOT NULL AS "hasTargetLag",
               v.cron IS NOT NULL AS "hasCron", v.paused AS "isPaused"
        FROM tidemark.mviews v LEFT JOIN tidemark.mview_states s ON s.view_id = v.id WHERE v.id = ${view.id}`,
  );
  return { viewId: view.id, name: view.name, logs, ...cost };
}

async function releaseById(db: Executor, id: number): Promise<boolean> {
  const { released } = await queryRow<{ released: boolean | null }>(
    db,
    sql`SELECT (SELECT tidemark.release(relation) WHERE relation IS NOT NULL) AS released
        FROM tidemark.view_relation(${id}::integer) AS relation`,
  );
  return released ?? false;
}

/** Gives up a view's hold on its logs. Returns false if it had none. The rows go with the next purge. */
export async function releaseView(db: Executor, name: string): Promise<boolean> {
  return releaseById(db, (await findView(db, name)).id);
}

/** Releases the view that a preview showed, if what the DBA typed is that view's name at this moment. */
export async function releaseConfirmed(db: Executor, typed: TypedName): Promise<boolean> {
  await requireTypedName(db, typed, "released");
  return releaseById(db, typed.viewId);
}
