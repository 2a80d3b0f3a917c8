import { type SQL, sql } from "drizzle-orm";

/** What PostgreSQL's own catalogs say about a materialized view. */
export interface NativeFacts {
  name: string;
  owner: string;
  isPopulated: boolean;
  isAdopted: boolean;
  estimatedRows: number | null;
  /** With its indexes. While a REFRESH has it locked, the planner's figure for its rows alone. */
  estimatedBytes: number;
  /** The relations that its query names, and the views that name it. */
  reads: string[];
  readBy: string[];
}

const nameOf = (relation: SQL): SQL =>
  sql`(pg_identify_object('pg_class'::regclass, ${relation}, 0)).identity`;

const links = sql`pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
  AND d.refclassid = 'pg_class'::regclass AND d.refobjid <> r.ev_class`;

/** Of the pg_class row `c`. They need no catalog of Tidemark's. */
export const nativeFacts: SQL = sql`
  ${nameOf(sql`c.oid`)} AS name, c.relowner::regrole::text AS owner, c.relispopulated AS "isPopulated",
  EXISTS (SELECT FROM ${links} WHERE r.ev_class = c.oid AND ${nameOf(sql`d.refobjid`)} ~ '^tidemark[.]"?live_') AS "isAdopted",
  CASE WHEN c.reltuples >= 0 THEN c.reltuples::bigint END AS "estimatedRows",
  CASE WHEN EXISTS (SELECT FROM pg_locks WHERE relation = c.oid AND mode = 'AccessExclusiveLock')
       THEN c.relpages * current_setting('block_size')::bigint ELSE pg_total_relation_size(c.oid) END AS "estimatedBytes",
  to_json(ARRAY(SELECT DISTINCT ${nameOf(sql`d.refobjid`)} FROM ${links} WHERE r.ev_class = c.oid ORDER BY 1)) AS reads,
  to_json(ARRAY(SELECT DISTINCT ${nameOf(sql`r.ev_class`)} FROM ${links}
                WHERE d.refobjid = c.oid AND ${nameOf(sql`r.ev_class`)} !~ '^tidemark[.]' ORDER BY 1)) AS "readBy"`;
