import { eq, sql } from "drizzle-orm";
import { readInstallFiles } from "../catalog/read-install-files";
import { mlogReaders } from "../catalog/schema/logs";
import { mviews } from "../catalog/schema/views";
import { setupTransaction } from "../catalog/setup-transaction";
import { requireCatalog } from "../catalog/status";
import { type Executor, queryRow } from "../database/connect";
import { rolledBack } from "../database/rolled-back";
import { notMaintained } from "../native/kind";
import { applySettings } from "./definition";

/** Compiles a view's definition again. It keeps its rows, and its next refresh is complete. */
export async function recompile(tx: Executor, viewId: number): Promise<void> {
  await tx.execute(sql`SELECT FROM tidemark.mview_states WHERE view_id = ${viewId} FOR UPDATE`);
  const [view] = await tx.select().from(mviews).where(eq(mviews.id, viewId));
  if (!view) return;
  if (view.kind !== "maintained") throw notMaintained(view.createdName);
  const logs = await tx
    .select({ id: mlogReaders.logId })
    .from(mlogReaders)
    .where(eq(mlogReaders.viewId, viewId));
  // Every refresh imports this file, and few need the compiler.
  const { createSource } = await import("../compiler/compile");
  const { installPlan, targetOf } = await import("./install-plan");
  const target = targetOf(viewId, view.pinnedSettings);
  await applySettings(tx, view.pinnedSettings);
  await tx.execute(sql`SELECT tidemark.drop_plan(${viewId}::int)`);
  await installPlan(tx, target, await createSource(tx, target), view.refreshMethod);
  for (const log of logs) await tx.execute(sql`SELECT tidemark.trim_log(${log.id}::int)`);
}

/** Whether a view's plan is whole, and is what the compiler would write now. */
export async function compilesTheSame(tx: Executor, viewId: number): Promise<boolean> {
  const inspect = (executor: Executor): Promise<{ digest: string; isOutdated: boolean }> =>
    queryRow(
      executor,
      sql`SELECT tidemark.plan_digest(${viewId}::int) AS digest, tidemark.plan_is_outdated(${viewId}::int) AS "isOutdated"`,
    );
  const stored = await inspect(tx);
  if (stored.isOutdated) return false;
  const fresh = await rolledBack(tx, (trial) => recompile(trial, viewId).then(() => inspect(trial)));
  return fresh.digest === stored.digest;
}

/**
 * Brings an outdated plan up to this build, and returns whether it changed. A view for which the new
 * compiler writes the same SQL keeps its plan and its position, so an upgrade costs it no complete refresh.
 */
export async function renewPlan(tx: Executor, viewId: number): Promise<boolean> {
  await requireCatalog(tx);
  await tx.execute(sql`SELECT FROM tidemark.mview_states WHERE view_id = ${viewId} FOR UPDATE`);
  await tx.update(mviews).set({ compiledBy: readInstallFiles().routinesHash }).where(eq(mviews.id, viewId));
  if (await compilesTheSame(tx, viewId)) return false;
  await recompile(tx, viewId);
  return true;
}

/** Does what a refresh from SQL cannot, as it needs the compiler or a lock on a table. */
export async function repairView(
  db: Executor,
  viewId: number,
  options?: { triesOnce: boolean },
): Promise<void> {
  const unsoundLogs = sql`SELECT log_id FROM tidemark.mlog_readers, tidemark.log_base_table(log_id) AS base
    WHERE view_id = ${viewId} AND base IS NOT NULL AND NOT (tidemark.log_triggers(log_id, base)).sound`;
  const diagnose = (executor: Executor): Promise<{ isOutdated: boolean; lacksTriggers: boolean }> =>
    queryRow(
      executor,
      sql`SELECT tidemark.plan_is_outdated(${viewId}::int) AS "isOutdated", EXISTS (${unsoundLogs}) AS "lacksTriggers"`,
    );
  const found = await diagnose(db);
  if (!found.isOutdated && !found.lacksTriggers) return;
  const repair = async (tx: Executor): Promise<void> => {
    await tx.execute(sql`
      SELECT tidemark.write_audit('repair', tidemark.view_name(${viewId}::int),
        ${found.isOutdated ? "Compiled the view again." : "Put its logs' triggers back."}::text)`);
    if ((await diagnose(tx)).isOutdated) await renewPlan(tx, viewId);
    await tx.execute(sql`SELECT tidemark.place_triggers(log_id) FROM (${unsoundLogs}) unsound`);
  };
  await setupTransaction(db, repair, options);
}
