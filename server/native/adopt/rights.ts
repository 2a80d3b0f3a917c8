import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import type { Description } from "../swap/describe";

/**
 * Tidemark runs a query as the catalog's owner. A view whose own owner has fewer rights is therefore adopted
 * only if that can make no difference, now or after anything that such a role may redefine.
 */
export async function requireNoGainInRights(
  tx: Executor,
  { oid, sqlName, owner }: Description,
  { isFast, movesIndexes }: { isFast: boolean; movesIndexes: boolean },
): Promise<void> {
  const [found] = await queryRows<{ reason: string; catalogOwner: string }>(
    tx,
    sql`WITH RECURSIVE source AS (
          SELECT * FROM pg_class WHERE oid = ANY (tidemark.view_sources(${oid}::int8::regclass))
        ), used (class, oid) AS (
          SELECT tableoid, oid FROM pg_rewrite
          WHERE rulename = '_RETURN' AND ev_class IN (SELECT oid FROM source WHERE relkind = 'v' OR oid = ${oid}::int8::oid)
          UNION
          SELECT 'pg_class'::regclass, indexrelid FROM pg_index WHERE ${movesIndexes}::boolean AND indrelid = ${oid}::int8::oid
          UNION
          SELECT next.* FROM used JOIN pg_depend d ON (d.classid, d.objid) = (used.class, used.oid), LATERAL (
            SELECT d.refclassid, d.refobjid WHERE d.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass, 'pg_type'::regclass)
            UNION ALL
            SELECT 'pg_type'::regclass, atttypid FROM pg_attribute
            WHERE d.refclassid = 'pg_class'::regclass AND (attrelid, attnum) = (d.refobjid, d.refobjsubid)
            UNION ALL
            SELECT 'pg_type'::regclass, a.atttypid FROM pg_type t JOIN pg_attribute a ON a.attrelid = t.typrelid
            WHERE d.refclassid = t.tableoid AND t.oid = d.refobjid) AS next
        )
        SELECT reason, quote_ident(current_user) AS "catalogOwner" FROM (
          SELECT format('it calls function %s', p.oid::regprocedure)
          FROM used JOIN pg_proc p ON (p.tableoid, p.oid) = (used.class, used.oid)
          WHERE p.oid >= 16384 AND NOT (pg_has_role(p.proowner, current_user, 'MEMBER') AND EXISTS (
            SELECT FROM pg_depend e WHERE (e.classid, e.objid, e.deptype) = (p.tableoid, p.oid, 'e')))
          UNION ALL
          SELECT format('it uses domain %s, to which %s can add checks', t.oid::regtype, t.typowner::regrole)
          FROM used JOIN pg_type t ON (t.tableoid, t.oid) = (used.class, used.oid)
          WHERE t.typtype = 'd' AND NOT pg_has_role(t.typowner, current_user, 'MEMBER')
          UNION ALL
          SELECT format('it reads view %s, which %s can redefine', oid::regclass, relowner::regrole)
          FROM source WHERE relkind = 'v' AND NOT pg_has_role(relowner, current_user, 'MEMBER')
          UNION ALL
          SELECT tidemark.withheld_source(${oid}::int8::regclass, ${owner}::text::regrole)
          UNION ALL
          SELECT 'its query is not known to depend on its tables alone' WHERE NOT ${isFast}::boolean
        ) AS gain (reason)
        WHERE reason IS NOT NULL AND NOT pg_has_role(${owner}::text::regrole, current_user, 'MEMBER') LIMIT 1`,
  );
  if (!found) return;
  throw new TidemarkError(
    "would_gain_rights",
    `${sqlName} runs as ${owner} and would run as ${found.catalogOwner}, which has more rights: ${found.reason}.`,
    `Schedule it as it is, or, if you trust that code, make ${found.catalogOwner} the view's owner first.`,
  );
}
