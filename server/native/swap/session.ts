import { sql } from "drizzle-orm";
import { actAsCatalogOwner } from "../../catalog/setup-transaction";
import { operatorsOf } from "../../compiler/probe/check-round-trip";
import { type Executor, queryRow } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { applySettings } from "../../views/definition";
import type { Description } from "./describe";

/**
 * Readies a transaction for printing views and reading them back. USING, NULLIF and the like print without
 * their operator's schema, so the schemas of the operators in `view` and above it join the search path.
 */
export async function prepareSession(
  tx: Executor,
  view: number,
  pinned: Record<string, string> = {},
): Promise<void> {
  await actAsCatalogOwner(tx);
  await applySettings(tx, {
    ...pinned,
    jit: "off",
    // A copy names its tablespace unless that is the database's.
    default_tablespace: "",
    lock_timeout: "5s",
    standard_conforming_strings: "on",
    extra_float_digits: "1",
  });
  await tx.execute(sql`
    WITH RECURSIVE above (relation) AS (
      SELECT ${view}::int8::oid
      UNION
      SELECT tidemark.view_definition(coalesce(source_id, id)) FROM tidemark.mviews WHERE relation = ${view}::int8::regclass
      UNION
      SELECT r.ev_class FROM above JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = above.relation
      JOIN pg_rewrite r ON d.classid = 'pg_rewrite'::regclass AND r.oid = d.objid)
    SELECT set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''),
                                               string_agg(DISTINCT o.oprnamespace::regnamespace::text, ', ')), true)
    FROM above JOIN pg_rewrite r ON r.ev_class = above.relation
    JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
    JOIN pg_operator o ON d.refclassid = 'pg_operator'::regclass AND o.oid = d.refobjid AND o.oprname = '='`);
}

export async function requireSameOperators(tx: Executor, original: Description, copy: string): Promise<void> {
  const { operators } = await queryRow<{ operators: string[] }>(
    tx,
    sql`SELECT to_json(${operatorsOf(copy)}) AS operators`,
  );
  if (operators.join() === original.operators.join()) return;
  throw new TidemarkError(
    "other_search_path",
    `The text of ${original.sqlName} would compare values with other operators than the view does.`,
    "Connect with the search_path under which it was created.",
  );
}
