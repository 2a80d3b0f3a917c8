import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { quoteLiteral } from "../../database/quote";

/** Here and below, names are quoted as SQL needs, and clauses are SQL or empty. */
export interface Index {
  name: string;
  isUnique: boolean;
  /** From USING up to the tablespace. */
  keys: string;
  tablespace: string;
  predicate: string | null;
  comment: string | null;
  isClustered: boolean;
  /** What follows ALTER INDEX name. */
  alterations: string[];
}

/** What a materialized view has and a plain view cannot. */
export interface Traits {
  /** Access method, storage parameters and tablespace. */
  storage: string;
  /** By column, what follows ALTER COLUMN name. */
  columnSettings: string[][];
  indexes: Index[];
  /** The statements that make its extended statistics, under its own and its columns' names of that time. */
  statistics: string[];
}

export const optionList = (options: SQL, prefix = ""): SQL => sql`(
  SELECT string_agg(format('%s%I = %L', ${prefix}::text, option_name, option_value), ', ') FROM pg_options_to_table(${options}))`;

const tablespaceOf = (relation: SQL): SQL =>
  sql`coalesce((SELECT ' TABLESPACE ' || quote_ident(spcname) FROM pg_tablespace WHERE oid = ${relation}.reltablespace), '')`;

/** A clause, or nothing for the database's own. */
export async function readTablespace(tx: Executor, relation: string): Promise<string> {
  const query = sql`SELECT ${tablespaceOf(sql`c`)} AS clause FROM pg_class c WHERE oid = ${relation}::text::regclass`;
  return (await queryRow<{ clause: string }>(tx, query)).clause;
}

export const indexesOf = (relation: SQL): SQL => sql`ARRAY(
  SELECT json_build_object('name', quote_ident(x.relname), 'isUnique', i.indisunique, 'isClustered', i.indisclustered,
    'keys', substr(left(printed.whole, length(printed.whole) - coalesce(length(printed.predicate) + 7, 0)), length(printed.head) + 1),
    'predicate', printed.predicate, 'tablespace', ${tablespaceOf(sql`x`)}, 'comment', obj_description(x.oid, 'pg_class'),
    'alterations', ARRAY(SELECT format('ALTER COLUMN %s SET STATISTICS %s', attnum, attstattarget)
                         FROM pg_attribute WHERE attrelid = x.oid AND attstattarget >= 0 ORDER BY attnum))
  FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid, LATERAL (
    SELECT pg_get_indexdef(x.oid) AS whole, pg_get_expr(i.indpred, i.indrelid) AS predicate,
      format('CREATE %sINDEX %I ON %s ', CASE WHEN i.indisunique THEN 'UNIQUE ' END, x.relname, tidemark.qualified_name(i.indrelid)) AS head
  ) printed
  WHERE i.indrelid = ${relation} AND i.indisvalid ORDER BY x.oid)`;

/** Of the pg_attribute row `a`, those that users set. Some builds of the server keep their own there too. */
const columnOptions: SQL = sql`(
  SELECT array_agg(option) FROM unnest(a.attoptions) AS option WHERE option ~ '^n_distinct(_inherited)?=')`;

/** Of the pg_class row `c`. */
export const traits: SQL = sql`json_build_object(
  'storage', concat((SELECT 'USING ' || quote_ident(amname) FROM pg_am WHERE oid = c.relam),
    ' WITH (' || nullif(concat_ws(', ', ${optionList(sql`c.reloptions`)},
      ${optionList(sql`(SELECT reloptions FROM pg_class WHERE oid = c.reltoastrelid)`, "toast.")}), '') || ')',
    ${tablespaceOf(sql`c`)}),
  'columnSettings', ARRAY(
    SELECT to_json(array_remove(ARRAY[
      CASE WHEN a.attstattarget >= 0 THEN 'SET STATISTICS ' || a.attstattarget END,
      'SET STORAGE ' || CASE nullif(a.attstorage, t.typstorage)
        WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END,
      'SET COMPRESSION ' || CASE a.attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
      'SET (' || ${optionList(columnOptions)} || ')'], NULL))
    FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid WHERE a.attrelid = c.oid AND a.attnum > 0 ORDER BY a.attnum),
  'indexes', ${indexesOf(sql`c.oid`)},
  'statistics', ARRAY(
    SELECT concat_ws('; ', pg_get_statisticsobjdef(s.oid),
      'ALTER STATISTICS ' || named.identity || ' SET STATISTICS ' || nullif(s.stxstattarget, -1),
      'COMMENT ON STATISTICS ' || named.identity || ' IS ' || quote_literal(obj_description(s.oid, 'pg_statistic_ext')),
      'ALTER STATISTICS ' || named.identity || ' OWNER TO ' || s.stxowner::regrole::text)
    FROM pg_statistic_ext s, pg_identify_object(s.tableoid, s.oid, 0) named WHERE s.stxrelid = c.oid ORDER BY s.oid))`;

export function createIndex({ name, isUnique, keys, tablespace, predicate }: Index, table: string): string {
  const where = predicate === null ? "" : ` WHERE ${predicate}`;
  return `CREATE ${isUnique ? "UNIQUE " : ""}INDEX ${name} ON ${table} ${keys}${tablespace}${where}`;
}

export function commentOn(object: string, comment: string | null): string[] {
  return comment === null ? [] : [`COMMENT ON ${object} IS ${quoteLiteral(comment)}`];
}
