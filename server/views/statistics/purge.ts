import { setTimeout as sleep } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import { type Database, type Executor, queryRow, queryRows } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";
import { findView } from "../find";

export const RECORDS_PER_BATCH = 1000;

export interface HistoryPurgeRequest {
  /** Every view unless given. */
  view?: string;
  /** An interval such as "7 days"; a bare number is days, as a retention period is, and "0" is everything. */
  olderThan: string;
}

export interface HistoryPurge {
  /** Records that started before this go. It is fixed by the preview, however late the purge runs. */
  cutoff: string;
  /** The views that have such records. */
  views: { id: number; name: string; toGo: number; toStay: number }[];
  toGo: number;
}

/** Deletes a view's oldest refresh records from before a moment, up to a limit, and returns how many. */
export async function deleteHistory(
  db: Executor,
  viewId: number,
  cutoff: SQL,
  limit: number,
): Promise<number> {
  const { count } = await db.execute(sql`
    DELETE FROM tidemark.refresh_stats WHERE id = ANY (ARRAY(
      SELECT id FROM tidemark.refresh_stats WHERE view_id = ${viewId} AND started_at < ${cutoff}
      ORDER BY started_at LIMIT ${limit}))`);
  return count;
}

async function cutoffFor(db: Executor, olderThan: string): Promise<string> {
  const invalid = new TidemarkError(
    "invalid_age",
    `${JSON.stringify(olderThan)} is not an age.`,
    "Give one such as 7 days or 12h, or 0 for all records.",
  );
  const { cutoff } = await queryRow<{ cutoff: string | null }>(
    db,
    sql`SELECT CASE WHEN age >= '0' THEN now() - least(age, now() - 'epoch') END AS cutoff
        FROM CAST(${olderThan.replace(/^\s*[\d.]+\s*$/, "$& days")}::text AS interval) AS age`,
  ).catch((error: unknown) => {
    throw describeError(error).code.startsWith("22") ? invalid : error;
  });
  if (cutoff === null) throw invalid;
  return cutoff;
}

export async function previewHistoryPurge(db: Executor, request: HistoryPurgeRequest): Promise<HistoryPurge> {
  const cutoff = await cutoffFor(db, request.olderThan);
  const wanted =
    request.view === undefined ? sql`true` : sql`view_id = ${(await findView(db, request.view)).id}`;
  const views = await queryRows<HistoryPurge["views"][number]>(
    db,
    sql`SELECT view_id AS id, tidemark.view_name(view_id) AS name,
               count(*) FILTER (WHERE goes) AS "toGo", count(*) FILTER (WHERE NOT goes) AS "toStay"
        FROM (SELECT view_id, started_at < ${cutoff}::timestamptz AS goes FROM tidemark.refresh_stats WHERE ${wanted}) AS records
        GROUP BY view_id HAVING bool_or(goes) ORDER BY 2`,
  );
  return { cutoff, views, toGo: views.reduce((sum, view) => sum + view.toGo, 0) };
}

/** Deletes what a preview showed, a batch a transaction, and returns how many. Aborting keeps what has gone. */
export async function purgeHistory(
  db: Database,
  { cutoff, views }: { cutoff: string; views: { id: number }[] },
  signal?: AbortSignal,
): Promise<number> {
  const { pauseMs } = await queryRow<{ pauseMs: number }>(
    db,
    sql`SELECT purge_pause_ms AS "pauseMs",
               tidemark.write_audit('purge statistics', NULL, format('records from before %s, of %s views', ${cutoff}::timestamptz, ${views.length}::integer))
        FROM tidemark.settings`,
  );
  let total = 0;
  for (const { id } of views) {
    while (!signal?.aborted) {
      const deleted = await deleteHistory(db, id, sql`${cutoff}::timestamptz`, RECORDS_PER_BATCH);
      total += deleted;
      if (deleted < RECORDS_PER_BATCH) break;
      await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    }
  }
  return total;
}
