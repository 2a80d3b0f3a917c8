import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";

export interface LogForecast {
  table: string;
  /** It has Tidemark's triggers already. */
  hasLog: boolean;
  columns: string[];
  bytesPerRow: number;
  /** Before purging. Null on a standby, which counts no writes. */
  rowsPerDay: number | null;
  bytesPerDay: number | null;
  /** When PostgreSQL began the counts from which the rate is taken. */
  countedSince: string | null;
}

/** A row's header and pointer, the log's own columns, and an entry in its index. */
const OVERHEAD_BYTES = 24 + 4 + 32 + 20;
/** What the planner supposes of a value of varying length that was never analysed. */
const UNKNOWN_WIDTH = 32;

/** An insert or a delete logs one row, and an update at most two. */
export function forecastLog(db: Executor, table: string, columns: string[]): Promise<LogForecast> {
  return queryRow(
    db,
    sql`SELECT ${table}::text AS table, ${JSON.stringify(columns)}::json AS columns, width AS "bytesPerRow",
          EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgname ~ '^tidemark_[0-9]+_') AS "hasLog",
          round(rate) AS "rowsPerDay", round(rate) * width AS "bytesPerDay", since AS "countedSince"
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace,
        LATERAL (
          SELECT ${OVERHEAD_BYTES}::int + coalesce(sum(coalesce(
            (SELECT max(avg_width) FROM pg_stats s WHERE (s.schemaname, s.tablename, s.attname) = (n.nspname, c.relname, a.attname)),
            CASE WHEN a.attlen > 0 THEN a.attlen END, ${UNKNOWN_WIDTH}::int)), 0) AS width
          FROM pg_attribute a WHERE a.attrelid = c.oid AND ${JSON.stringify(columns)}::jsonb ? a.attname::text) sized,
        LATERAL (
          SELECT CASE WHEN NOT pg_is_in_recovery() THEN coalesce(
            (SELECT stats_reset FROM pg_stat_database WHERE datname = current_database()),
            (SELECT stats_reset FROM pg_stat_bgwriter)) END AS since) counted,
        LATERAL (
          SELECT sum(n_tup_ins + n_tup_del + 2 * n_tup_upd) * 86400 / nullif(extract(epoch FROM now() - since), 0) AS rate
          FROM pg_stat_all_tables WHERE relid = c.oid OR relid IN (SELECT relid FROM pg_partition_tree(c.oid))) written
        WHERE c.oid = ${table}::regclass`,
  );
}
