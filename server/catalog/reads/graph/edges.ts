import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../../database/connect";

/** Between the OIDs of two relations. Plain views on the way are passed through. */
export interface Edge {
  input: number;
  reader: number;
}

const unnested = (oids: number[]): SQL => sql`unnest(${`{${oids}}`}::oid[])`;

/** Of pg_class row `c`. */
const isManaged = sql`EXISTS (SELECT FROM tidemark.mviews m WHERE m.relation = c.oid)`;
const isPlainView = sql`(c.relkind = 'v' AND NOT ${isManaged})`;
const ruleReads = sql`d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid AND r.rulename = '_RETURN'
                      AND d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid <> r.ev_class`;

/** What these relations read. For a Tidemark view that is what its query reads, not its storage. */
export function edgesInto(db: Executor, readers: number[]): Promise<Edge[]> {
  return queryRows<Edge>(
    db,
    sql`WITH RECURSIVE walk (reader, relid, goes_on) AS (
          SELECT reader, coalesce(to_regclass('tidemark.v' || m.id || '_definition')::oid, reader), true
          FROM ${unnested(readers)} AS reader LEFT JOIN tidemark.mviews m ON m.relation = reader
          UNION
          SELECT w.reader, step.* FROM walk w, LATERAL (
            SELECT c.oid, ${isPlainView}
            FROM pg_catalog.pg_rewrite r JOIN pg_catalog.pg_depend d ON ${ruleReads}
            JOIN pg_catalog.pg_class c ON c.oid = d.refobjid
            WHERE w.goes_on AND r.ev_class = w.relid AND c.relkind IN ('r', 'p', 'f', 'v', 'm') OFFSET 0) AS step)
        SELECT relid::bigint AS input, reader::bigint FROM walk WHERE NOT goes_on ORDER BY 1, 2`,
  );
}

/** The Tidemark views and native materialized views that read these relations. */
export function edgesOutOf(db: Executor, inputs: number[]): Promise<Edge[]> {
  return queryRows<Edge>(
    db,
    sql`WITH RECURSIVE walk (input, relid, goes_on) AS (
          SELECT input, input, true FROM ${unnested(inputs)} AS input
          UNION
          SELECT w.input, step.* FROM walk w, LATERAL (
            SELECT coalesce(defined.relation::oid, c.oid), defined.id IS NULL AND c.relkind = 'v'
            FROM pg_catalog.pg_depend d JOIN pg_catalog.pg_rewrite r ON ${ruleReads}
            JOIN pg_catalog.pg_class c ON c.oid = r.ev_class
            LEFT JOIN tidemark.mviews defined ON c.relnamespace = 'tidemark'::regnamespace
             AND defined.id = substring(c.relname FROM '^v([0-9]+)_definition$')::integer
            WHERE w.goes_on AND d.refobjid = w.relid
              AND (defined.id IS NOT NULL OR c.relkind = 'm' OR c.relnamespace <> 'tidemark'::regnamespace AND ${isPlainView})
            OFFSET 0) AS step)
        SELECT input::bigint, relid::bigint AS reader FROM walk WHERE NOT goes_on ORDER BY 1, 2`,
  );
}
