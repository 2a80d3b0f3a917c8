import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { runStatements } from "../../views/install-plan";
import { finishMaterialized, needsRows, stagedName, stageMaterialized, stagingSchema } from "../swap/build";
import type { Survey } from "../swap/survey";
import type { AdoptOptions } from "./plan";
import { fillMaintained, type Staged, stageMaintained } from "./stage";

/** The name stays a materialized view, which copies a real-time view in Tidemark's schema. */
export async function keepingName(tx: Executor, found: Survey, options: AdoptOptions): Promise<Staged> {
  const { root } = found;
  const viewId = await stageMaintained(tx, root, options);
  const prefix = `live_${viewId}_`;
  const { bareName } = await queryRow<{ bareName: string }>(
    tx,
    sql`SELECT quote_ident(${prefix + root.parsed.name}::text::name) AS "bareName"`,
  );
  const name = `tidemark.${bareName}`;
  await runStatements(tx, [
    `ALTER VIEW ${stagedName(root)} RENAME TO ${bareName}`,
    `ALTER VIEW ${stagingSchema(root)}.${bareName} SET SCHEMA tidemark`,
    `SELECT tidemark.make_private('${prefix}')`,
    // Without rights on the schema, the owner can read it only through the materialized view.
    `GRANT SELECT ON ${name} TO ${root.owner}`,
  ]);
  await tx.execute(sql`UPDATE tidemark.mviews SET created_name = ${name} WHERE id = ${viewId}`);
  const isFilled = needsRows(root, found);
  if (isFilled) await fillMaintained(tx, name);
  await stageMaterialized(tx, root, `SELECT * FROM ${name}`);
  await finishMaterialized(tx, root, isFilled);

  const finish = async (step: Executor): Promise<number> => {
    const { id } = await queryRow<{ id: number }>(
      step,
      sql`SELECT tidemark.enrol_adopted(${root.sqlName}::regclass, ${viewId}::int) AS id`,
    );
    if (root.isPopulated) await step.execute(sql`SELECT tidemark.take_position(${id}::int, NULL)`);
    return id;
  };
  return { viewId, name, isFilled, successor: root, finish };
}
