import { sql } from "drizzle-orm";
import { type Database, type Executor, queryRow, queryRows } from "../../database/connect";
import { findLog, type LogName } from "../find";
import type { LogAnalysis, LogBlocker, LogOutlook, LogReader, PurgeLedger, StoneAnalysis } from "./analysis";
import { ceilingText } from "./ceiling";

export type { LogAnalysis, LogBlocker, LogOutlook, LogReader, PurgeLedger, StoneAnalysis };

function readReaders(tx: Executor, logId: number): Promise<LogReader[]> {
  return queryRows<LogReader>(
    tx,
    sql`SELECT v.id AS "viewId", v.name, v.refresh_method AS "refreshMethod", r.scn,
               v.last_refresh_at AS "lastRefreshAt", r.left_out_because IS NULL AS counts,
               coalesce(upper(left(r.left_out_because, 1)) || substr(r.left_out_because, 2) || '.',
                        CASE WHEN v.is_synced THEN 'It is synced, so it counts with its data_sync_scn.'
                             ELSE 'It is not synced, so it counts with its last_refresh_scn.' END) AS reason,
               (v.id = holder) IS TRUE AS holds, h.bytes AS "pendingBytes",
               CASE WHEN v.id = holder THEN tidemark.freed_bytes(${logId}, v.id) ELSE 0 END AS "freedBytes"
        FROM tidemark.reader_positions r JOIN tidemark.views v ON v.id = r.view_id
        LEFT JOIN tidemark.reader_holds(${logId}) h ON h.view_id = v.id, tidemark.held_by(${logId}) AS holder
        WHERE r.log_id = ${logId} ORDER BY counts DESC, holds DESC, scn, v.id`,
  );
}

function readBlockers(tx: Executor, logId: number): Promise<LogBlocker[]> {
  return queryRows<LogBlocker>(
    tx,
    sql`SELECT pid, prepared_as AS "preparedAs", role, application, extract(epoch FROM age) AS "ageSeconds", cause, bytes
        FROM tidemark.log_blockers(${logId})`,
  );
}

async function readOutlook(tx: Executor, logId: number): Promise<LogOutlook> {
  const outlook = await queryRow<Omit<LogOutlook, "secondsToCap">>(
    tx,
    sql`SELECT bytes, bytes_per_hour AS "bytesPerHour", size_cap AS cap, cap_alert AS "capAlert",
               extract(epoch FROM clock_timestamp() - oldest_change_at) AS "windowSeconds"
        FROM tidemark.logs WHERE id = ${logId}`,
  );
  const { bytes, cap } = outlook;
  const rate = (outlook.bytesPerHour ?? 0) / 3600;
  return { ...outlook, secondsToCap: cap === null || rate <= 0 ? null : Math.max(cap - bytes, 0) / rate };
}

async function readLedger(tx: Executor, logId: number): Promise<PurgeLedger | null> {
  const [ledger] = await queryRows<PurgeLedger>(
    tx,
    sql`SELECT last_purge_scn AS scn, last_purge_date AS date, last_purge_time AS "durationMs",
               last_purge_rows AS rows, last_purge_trace_id AS "traceId"
        FROM tidemark.logs WHERE id = ${logId} AND last_purge_scn IS NOT NULL`,
  );
  return ledger ?? null;
}

async function analyse(tx: Executor, name: LogName): Promise<LogAnalysis> {
  const { id, table } = await findLog(tx, name);
  const limits = sql`tidemark.purge_limits(${id}, tidemark.observed_position())`;
  const head = await queryRow<
    Pick<LogAnalysis, "tableExists" | "watermark" | "currentScn" | "heldBy" | "isRetained" | "ceiling">
  >(
    tx,
    sql`SELECT tidemark.log_base_table(${id}) IS NOT NULL AS "tableExists", tidemark.purge_scn(${id}, live) AS watermark,
               tidemark.view_name(tidemark.held_by(${id})) AS "heldBy", tidemark.scn(tidemark.observed_position()) AS "currentScn",
               tidemark.scn(mark) < tidemark.scn(live) AS "isRetained", ${ceilingText(sql`mark`)} AS ceiling
        FROM ${limits}`,
  );
  const stones = await queryRows<StoneAnalysis & { bytesToGo: number }>(
    tx,
    sql`SELECT number, state, sealed_at AS "sealedAt", bytes, bytes_to_go AS "bytesToGo",
               rows_to_go AS "rowsToGo", rows_to_stay AS "rowsToStay", is_estimate AS "isEstimate",
               (SELECT sealed_below::text::bigint FROM tidemark.stones s WHERE s.log_id = ${id} AND s.number = a.number) AS "sealedScn"
        FROM ${limits}, tidemark.analyse_stones(${id}, bound) AS a`,
  );
  const total = (figure: "bytes" | "bytesToGo" | "rowsToGo" | "rowsToStay"): number =>
    stones.reduce((sum, stone) => sum + stone[figure], 0);
  return {
    logId: id,
    table,
    ...head,
    ...(await readOutlook(tx, id)),
    readers: await readReaders(tx, id),
    blockers: await readBlockers(tx, id),
    rowsToGo: total("rowsToGo"),
    rowsToStay: total("rowsToStay"),
    bytesToGo: total("bytesToGo"),
    bytesToStay: total("bytes") - total("bytesToGo"),
    isEstimate: stones.some((stone) => stone.isEstimate),
    stones: stones.map(({ bytesToGo: _, ...stone }) => stone),
    lastPurge: await readLedger(tx, id),
  };
}

/** What a purge would do now, and why. Every figure is from one snapshot, and nothing is written. */
export function analyseLog(db: Database, table: LogName): Promise<LogAnalysis> {
  return db.transaction((tx) => analyse(tx, table), {
    isolationLevel: "repeatable read",
    accessMode: "read only",
  });
}
