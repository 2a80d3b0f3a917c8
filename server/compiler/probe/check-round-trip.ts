import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { rolledBack } from "../../database/rolled-back";
import type { SourceRelation } from "../facts";
import { Unsupported } from "../unsupported";

export const operatorsOf = (view: string): SQL => sql`ARRAY(
  SELECT found[1] FROM pg_rewrite, regexp_matches(ev_action::text, ':opno ([0-9]+)', 'g') AS found
  WHERE ev_class = coalesce(tidemark.live_definition(${view}::regclass), ${view}::regclass) AND rulename = '_RETURN' ORDER BY 1)`;

/**
 * PostgreSQL prints USING, NULLIF, IS DISTINCT FROM and a simple CASE without their operator's schema. The
 * text of a view that was made under another search path may so compare otherwise than the view does.
 */
export async function checkRoundTrip(
  tx: Executor,
  prefix: string,
  relations: SourceRelation[],
): Promise<void> {
  const copy = `tidemark.${prefix}_copy`;
  for (const { sqlName, definition } of relations) {
    if (definition === null) continue;
    const { isSame } = await rolledBack(tx, async (probe) => {
      await probe.execute(sql.raw(`CREATE VIEW ${copy} AS ${definition}`));
      return queryRow<{ isSame: boolean }>(
        probe,
        sql`SELECT ${operatorsOf(copy)} = ${operatorsOf(sqlName)} AS "isSame"`,
      );
    });
    if (!isSame)
      throw new Unsupported(`${sqlName} compares values with an operator from another search path`);
  }
}
