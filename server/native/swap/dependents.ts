import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";

export interface Dependent {
  /** A view's own OID, and otherwise the object's. */
  oid: number;
  /** As PostgreSQL calls it: view, materialized view, function, policy, table column… */
  kind: string;
  name: string;
  /** Null for what nobody owns. */
  owner: string | null;
  /** For other things than views: what makes it look its names up again, if anything can. */
  statement: string | null;
}

/** What PostgreSQL would not let a relation be dropped for, less what Tidemark compiles. */
export function dependentsOf(tx: Executor, relation: number): Promise<Dependent[]> {
  return queryRows(
    tx,
    sql`WITH found AS (
          SELECT DISTINCT CASE WHEN r.oid IS NULL THEN d.classid ELSE 'pg_class'::regclass END AS class,
            coalesce(r.ev_class, d.objid) AS oid, CASE WHEN m.oid IS NULL THEN d.objsubid ELSE 0 END AS column,
            bool_or(d.refclassid = 'pg_type'::regclass) OVER (PARTITION BY d.classid, d.objid) AS uses_row_type
          FROM pg_class c LEFT JOIN pg_type t ON t.oid = c.reltype
          JOIN pg_depend d ON d.deptype = 'n' AND (d.refclassid, d.refobjid) IN (
            (c.tableoid, c.oid), (t.tableoid, t.oid), (t.tableoid, t.typarray))
          LEFT JOIN pg_rewrite r ON d.classid = r.tableoid AND r.oid = d.objid AND r.rulename = '_RETURN'
          LEFT JOIN pg_class m ON d.classid = m.tableoid AND m.oid = d.objid AND m.relkind = 'm'
          WHERE c.oid = ${relation}::int8::oid AND r.ev_class IS DISTINCT FROM c.oid)
        SELECT DISTINCT f.oid::int8 AS oid, named.type AS kind, named.identity AS name,
          coalesce(p.proowner, c.relowner)::regrole::text AS owner,
          CASE WHEN NOT f.uses_row_type AND p.oid IS NOT NULL THEN pg_get_functiondef(p.oid)
               WHEN r.oid IS NOT NULL THEN regexp_replace(pg_get_ruledef(r.oid), '^CREATE', 'CREATE OR REPLACE')
               WHEN y.oid IS NOT NULL THEN concat('ALTER POLICY ', quote_ident(y.polname), ' ON ', y.polrelid::regclass,
                 ' USING (' || pg_get_expr(y.polqual, y.polrelid) || ')', ' WITH CHECK (' || pg_get_expr(y.polwithcheck, y.polrelid) || ')')
          END AS statement
        FROM found f CROSS JOIN pg_identify_object(f.class, f.oid, f.column) named
        LEFT JOIN pg_proc p ON p.tableoid = f.class AND p.oid = f.oid
        LEFT JOIN pg_rewrite r ON r.tableoid = f.class AND r.oid = f.oid
        LEFT JOIN pg_policy y ON y.tableoid = f.class AND y.oid = f.oid
        LEFT JOIN pg_class c ON c.oid = coalesce(r.ev_class, y.polrelid, CASE f.class WHEN 'pg_class'::regclass THEN f.oid END)
        WHERE CASE WHEN coalesce(p.pronamespace, c.relnamespace) = 'tidemark'::regnamespace THEN c.relname ~ '^v[0-9]+_definition$'
                   ELSE NOT EXISTS (SELECT FROM tidemark.mviews v WHERE v.relation = c.oid AND v.kind = 'maintained'
                                      AND tidemark.view_relation(v.id) = c.oid) END
        ORDER BY name`,
  );
}
