import { sql } from "drizzle-orm";
import { setupTransaction } from "../../catalog/setup-transaction";
import type { Executor } from "../../database/connect";
import { quoteLiteral } from "../../database/quote";
import { applySettings, currentSettings } from "../../views/definition";
import { runStatements } from "../../views/install-plan";
import { recompile } from "../../views/recompile";
import { fill, fillsAfterSwap, needsRows, stagedName, stagingSchema } from "./build";
import { columnList, type Description } from "./describe";
import { exactText } from "./exact-text";
import { lockUnchanged, type TableLock } from "./lock";
import { requireSameOperators } from "./session";
import type { Survey } from "./survey";

const filledLate = (found: Survey): Description[] =>
  found.rebuilt.filter((view) => needsRows(view, found) && fillsAfterSwap(view, found));
const retiredSchema = (view: Description): string => `${stagingSchema(view)}_old`;

/** A scheduled materialized view keeps its schedule and history. */
async function moveIn(tx: Executor, view: Description): Promise<void> {
  await runStatements(tx, [
    `CREATE SCHEMA ${retiredSchema(view)}`,
    `ALTER TABLE ${view.sqlName} SET SCHEMA ${retiredSchema(view)}`,
    `ALTER TABLE ${stagedName(view)} SET SCHEMA ${view.schema}`,
  ]);
  await tx.execute(sql`
    UPDATE tidemark.mviews SET relation = ${view.sqlName}::regclass, created_name = ${view.sqlName}
    WHERE kind <> 'maintained' AND relation = ${view.oid}::int8::regclass`);
}

async function repoint(tx: Executor, { repointed, others, readers }: Survey): Promise<void> {
  for (const view of repointed) {
    const options = view.options ? `WITH (${view.options})` : "";
    const query = await exactText(view.query);
    await tx.execute(
      sql.raw(`CREATE OR REPLACE VIEW ${view.sqlName} ${columnList(view)} ${options} AS ${query}`),
    );
    await requireSameOperators(tx, view, view.sqlName);
  }
  for (const { statement } of others) await tx.execute(sql.raw(await exactText(statement ?? "")));
  const settings = await currentSettings(tx);
  for (const { id } of readers) await recompile(tx, id);
  await applySettings(tx, settings);
}

async function settle(tx: Executor, view: Description, found: Survey): Promise<void> {
  const { statistics } = view.traits;
  const emptying = !view.isPopulated && needsRows(view, found);
  await runStatements(tx, [
    ...statistics,
    ...(statistics.length > 0 ? [`ANALYZE ${view.sqlName}`] : []),
    ...(emptying ? [`REFRESH MATERIALIZED VIEW ${view.sqlName} WITH NO DATA`] : []),
    `SELECT tidemark.note_native_identity(tidemark.native_id(${quoteLiteral(view.sqlName)}))`,
  ]);
}

interface Swap<Result> {
  /** Describes the root's copy. */
  successor: Description;
  /** Removes a root that is not a materialized view. */
  dropRoot?(tx: Executor): Promise<unknown>;
  /** The locks that `dropRoot` and `finish` will take on the user's tables. */
  tables: TableLock[];
  finish(tx: Executor): Promise<Result>;
}

async function exchange(tx: Executor, found: Survey, { successor, dropRoot }: Swap<unknown>): Promise<void> {
  const views = [found.root, ...found.rebuilt];
  for (const view of views) await moveIn(tx, view);
  await repoint(tx, found);
  for (const view of filledLate(found)) await fill(tx, view.sqlName);
  for (const view of views.toReversed()) {
    if (view.isMaterialized)
      await tx.execute(sql.raw(`DROP MATERIALIZED VIEW ${retiredSchema(view)}.${view.name}`));
    else await dropRoot?.(tx);
    await tx.execute(sql.raw(`DROP SCHEMA ${retiredSchema(view)}, ${stagingSchema(view)}`));
  }
  for (const view of [successor, ...found.rebuilt]) if (view.isMaterialized) await settle(tx, view, found);
}

/**
 * Puts the staged copies in their originals' places. Readers wait from here until the transaction ends.
 *
 * Tables are locked last, so that writers wait least. But a transaction that writes one and then reads the view
 * defeats that order, so after two failures they are locked straight after the views, if no long work follows.
 */
export function swap<Result>(tx: Executor, found: Survey, plan: Swap<Result>): Promise<Result> {
  let attempts = 0;
  return setupTransaction(tx, async (step) => {
    await lockUnchanged(step, found, ++attempts > 2 && filledLate(found).length === 0 ? plan.tables : []);
    await exchange(step, found, plan);
    return plan.finish(step);
  });
}
