import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import type { LOG_KINDS } from "../schema/views";
import { nameHas, type Page, type PageRequest, readPage } from "./paging";
import { rankLogs } from "./rankings";

export interface LogRow {
  id: number;
  table: string;
  tableExists: boolean;
  kind: (typeof LOG_KINDS)[number];
  /** As of the last check of the caps. */
  capAlert: "near" | "over" | null;
  rowCount: number;
  bytes: number;
  /** Purges included. Null until there is enough to go by. */
  bytesPerHour: number | null;
  stones: number;
  readers: number;
  captureStoppedAt: string | null;
  watermark: number | null;
  holder: { id: number; name: string } | null;
  lastPurgeAt: string | null;
  purgedSecondsAgo: number | null;
  lastPurgeScn: number | null;
  lastPurgeMs: number | null;
  lastPurgeRows: number | null;
  lastPurgeTraceId: string | null;
}

/** Of log `l`. */
export const logColumns = sql`
  l.id, l.table_name AS table, tidemark.log_base_table(l.id) IS NOT NULL AS "tableExists",
  l.row_count AS "rowCount", l.bytes, l.stones, l.purge_scn AS watermark,
  l.bytes_per_hour AS "bytesPerHour", l.kind, l.cap_alert AS "capAlert", l.capture_stopped_at AS "captureStoppedAt",
  (SELECT count(*) FROM tidemark.mlog_readers r WHERE r.log_id = l.id) AS readers,
  (SELECT json_build_object('id', held, 'name', tidemark.view_name(held))
   FROM tidemark.held_by(l.id) AS held WHERE held IS NOT NULL) AS holder,
  l.last_purge_date AS "lastPurgeAt", extract(epoch FROM now() - l.last_purge_date) AS "purgedSecondsAgo",
  l.last_purge_scn AS "lastPurgeScn", l.last_purge_time AS "lastPurgeMs", l.last_purge_rows AS "lastPurgeRows",
  l.last_purge_trace_id AS "lastPurgeTraceId"`;

export async function listLogs(db: Executor, request: PageRequest): Promise<Page<LogRow>> {
  return readPage(db, request, {
    from: sql`(SELECT id, table_name FROM tidemark.logs) AS named LEFT JOIN ${(await rankLogs(db)).rows} AS ranked USING (id)
              WHERE ${nameHas(sql`table_name`, request)}`,
    order: request.order === "name" ? sql`table_name, id` : sql`bytes DESC NULLS LAST, id`,
    row: sql`SELECT ${logColumns} FROM tidemark.logs l WHERE l.id = listed.id`,
  });
}

export async function readLog(db: Executor, id: number): Promise<LogRow> {
  const [log] = await queryRows<LogRow>(
    db,
    sql`SELECT ${logColumns} FROM tidemark.logs l WHERE l.id = ${id}::integer`,
  );
  if (log) return log;
  throw new TidemarkError(
    "not_found",
    `There is no log ${id}.`,
    "A log is dropped with the last view that reads it.",
  );
}
