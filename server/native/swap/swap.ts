import { isDeepStrictEqual } from "node:util";
import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { quoteLiteral } from "../../database/quote";
import { TidemarkError } from "../../errors";
import { applySettings, currentSettings } from "../../views/definition";
import { runStatements } from "../../views/install-plan";
import { recompile } from "../../views/recompile";
import { fill, fillsAfterSwap, needsRows, stagedName, stagingSchema } from "./build";
import { columnList, type Description } from "./describe";
import { exactText } from "./exact-text";
import { requireSameOperators } from "./session";
import { type Survey, survey } from "./survey";

const retiredSchema = (view: Description): string => `${stagingSchema(view)}_old`;

/** All the waits together stay below deadlock_timeout, so that no reader queued behind them is made a victim. */
const LOCK_BUDGET_MS = 400;

async function lockUnchanged(tx: Executor, before: Survey): Promise<void> {
  const views = [before.root, ...before.rebuilt, ...before.repointed];
  await runStatements(tx, [
    `SET LOCAL lock_timeout = ${Math.max(10, Math.min(200, Math.round(LOCK_BUDGET_MS / views.length)))}`,
    // LOCK TABLE refuses a materialized view, and on a plain one would lock the tables beneath it.
    ...views.toReversed().map(({ sqlName, schema }) => `ALTER TABLE ${sqlName} SET SCHEMA ${schema}`),
  ]);
  if (isDeepStrictEqual(await survey(tx, before.root.oid), before)) return;
  throw new TidemarkError(
    "changed_meanwhile",
    `${before.root.sqlName}, or something that depends on it, was altered while its replacement was being built.`,
    "Nothing was changed. Run the command again.",
  );
}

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

/**
 * Puts the staged copies in their originals' places. Readers wait from here until the transaction ends, so
 * it belongs in a set-up transaction. `successor` describes the root's copy, and `dropRoot` removes a root
 * that is not a materialized view.
 */
export async function swap(
  tx: Executor,
  found: Survey,
  successor: Description,
  dropRoot?: () => Promise<unknown>,
): Promise<void> {
  const views = [found.root, ...found.rebuilt];
  await lockUnchanged(tx, found);
  for (const view of views) await moveIn(tx, view);
  await repoint(tx, found);
  for (const view of found.rebuilt)
    if (needsRows(view, found) && fillsAfterSwap(view, found)) await fill(tx, view.sqlName);
  for (const view of views.toReversed()) {
    if (view.isMaterialized)
      await tx.execute(sql.raw(`DROP MATERIALIZED VIEW ${retiredSchema(view)}.${view.name}`));
    else await dropRoot?.();
    await tx.execute(sql.raw(`DROP SCHEMA ${retiredSchema(view)}, ${stagingSchema(view)}`));
  }
  for (const view of [successor, ...found.rebuilt]) if (view.isMaterialized) await settle(tx, view, found);
}
