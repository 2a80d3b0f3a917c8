import { type SQL, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import { standingRank } from "../../catalog/reads/standing";
import { logSamples, viewSamples } from "../../catalog/schema/maintenance";
import { COUNTED_TOGETHER, WITH_ALL_PENDING_ROWS } from "../../logs/backlog/all-pending-rows";

export interface Series {
  name: string;
  table: PgTable;
  idColumn: string;
  measures: string[];
  /** Returns the id, then the measures. */
  reading: SQL;
  /** Runs before a reading, given the time of the last sample, if that was in the same minute. */
  shortCut?(last: SQL): SQL;
}

export const SERIES: Series[] = [
  {
    name: "log samples",
    table: logSamples,
    idColumn: "log_id",
    measures: ["row_count", "bytes", "purged_at"],
    reading: sql`SELECT id, row_count, bytes, CASE WHEN last_purge_rows > 0 THEN last_purge_date END FROM tidemark.logs`,
  },
  {
    name: "view samples",
    table: viewSamples,
    idColumn: "view_id",
    measures: ["lag_seconds", "pending_rows", "standing"],
    reading: sql`
      SELECT id, extract(epoch FROM lag), ${COUNTED_TOGETHER}, standing
      FROM (SELECT v.id, v.state, v.lag, ${standingRank} AS standing FROM tidemark.views v OFFSET 0) AS views
      ${WITH_ALL_PENDING_ROWS}`,
    // Checking for what DDL did is most of the cost, so for a view that was up to date once a minute will do.
    shortCut: (last) => sql`
      SELECT set_config('tidemark.inspected', coalesce(array_agg(view_id), '{}')::text, true)
      FROM ${viewSamples} WHERE sampled_at = ${last} AND lag_seconds IS DISTINCT FROM 0`,
  },
];

/** Starts an INSERT of the time, the span, the id and the measures. */
export function insertSamples({ table, idColumn, measures }: Series): SQL {
  return sql`INSERT INTO ${table} AS kept (sampled_at, span_seconds, ${sql.raw([idColumn, ...measures].join(", "))})`;
}
