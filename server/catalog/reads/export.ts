import { stringify } from "csv-stringify/sync";
import type { Database } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { formatCount } from "./format";
import type { Page } from "./paging";
import { findRead, type ReadName, type ReadResult, runRead } from "./registry";

type RowOf<Name extends ReadName> = ReadResult<Name> extends Page<infer Row> ? Row : never;
/** Each header, and the field beneath it. */
type Columns<Name extends ReadName> = Record<
  string,
  keyof RowOf<Name> | `${keyof RowOf<Name> & string}.name`
>;

/** The lists that can be saved as CSV. */
export const EXPORTS = {
  logs: {
    table_name: "table",
    bytes: "bytes",
    row_count: "rowCount",
    bytes_per_hour: "bytesPerHour",
    purge_scn: "watermark",
    held_by: "holder.name",
    last_purge_date: "lastPurgeAt",
    last_purge_scn: "lastPurgeScn",
    last_purge_rows: "lastPurgeRows",
  },
  views: {
    name: "name",
    state: "state",
    state_reason: "stateReason",
    lag_seconds: "lagSeconds",
    inherited_lag_seconds: "inheritedSeconds",
    target_lag_seconds: "targetSeconds",
    cron: "cron",
    time_zone: "timeZone",
    paused: "paused",
    real_time: "realTime",
    pending_rows: "pendingRows",
    refresh_method: "refreshMethod",
    last_refresh_at: "lastRefreshAt",
    failure: "failure",
  },
  refreshes: {
    started_at: "startedAt",
    method: "method",
    success: "success",
    duration_ms: "durationMs",
    log_rows: "logRows",
    rows_added: "rowsAdded",
    rows_removed: "rowsRemoved",
    refresh_scn: "refreshScn",
    reason: "reason",
  },
  retention: {
    name: "name",
    retention_period: "days",
    is_inherited: "isInherited",
    records: "records",
    oldest_record_at: "oldestAt",
  },
  audit: {
    at: "at",
    actor: "actor",
    source: "source",
    action: "action",
    subject: "subject",
    detail: "detail",
  },
  rounds: {
    task: "task",
    round: "round",
    status: "status",
    started_at: "startedAt",
    cost_ms: "costMs",
    prepare_cost_ms: "prepareCostMs",
    purge_cost_ms: "purgeCostMs",
    fetched_views: "fetchedViews",
    purged_views: "purgedViews",
    purged_rows: "purgedRows",
    error_code: "errorCode",
    error_message: "errorMessage",
  },
} satisfies { [Name in ReadName]?: Columns<Name> };

export type ExportName = keyof typeof EXPORTS;

/** The file is built in memory, by the process that also runs maintenance. */
export const MOST_EXPORTED_ROWS = 100_000;

/** Every page of a list, with its filter and order. */
export async function exportCsv(db: Database, name: ExportName, input: object): Promise<string> {
  const everyPage = { ...input, page: 1, pageSize: MOST_EXPORTED_ROWS };
  const { rows, total } = (await runRead(db, findRead(name), everyPage)) as Page<object>;
  if (total > rows.length) {
    throw new TidemarkError(
      "invalid_input",
      `This list has ${formatCount(total)} rows, and an export holds at most ${formatCount(MOST_EXPORTED_ROWS)}.`,
      "Filter it, or copy it from schema tidemark with psql's \\copy.",
    );
  }
  return stringify(rows, {
    columns: Object.entries(EXPORTS[name]).map(([header, key]) => ({ header, key })),
    header: true,
    // So that a spreadsheet reads the file as UTF-8, and runs none of its text as a formula.
    bom: true,
    quoted_string: true,
    escape_formulas: true,
    cast: { boolean: String },
  });
}
