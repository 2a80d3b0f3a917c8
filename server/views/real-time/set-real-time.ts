import { eq, sql } from "drizzle-orm";
import { mlogReaders } from "../../catalog/schema/logs";
import { mviews } from "../../catalog/schema/views";
import { compile, createSource } from "../../compiler/compile";
import type { Executor } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { mustStayRealTime } from "../../native/kind";
import { applySettings } from "../definition";
import { connectLogs, prepareReads, settleRights, targetOf } from "../install-plan";
import { compilesTheSame, recompile } from "../recompile";

type View = typeof mviews.$inferSelect;

/** Adds to a plan that stays as it is, so that the view keeps its position and needs no complete refresh. */
async function addReads(tx: Executor, { id, pinnedSettings }: View): Promise<void> {
  const target = targetOf(id, pinnedSettings);
  await applySettings(tx, pinnedSettings);
  const source = await createSource(tx, target);
  const plan = await compile(tx, target, source);
  const drivers = await prepareReads(tx, plan);
  await tx.delete(mlogReaders).where(eq(mlogReaders.viewId, id));
  await connectLogs(tx, id, plan, [drivers]);
  await settleRights(tx, target, true);
}

/** Part of a set-up transaction. */
export async function setRealTime(tx: Executor, viewId: number, realTime: boolean): Promise<void> {
  await tx.execute(sql`SELECT FROM tidemark.mview_states WHERE view_id = ${viewId} FOR UPDATE`);
  const [view] = await tx.select().from(mviews).where(eq(mviews.id, viewId));
  if (!view || view.realTime === realTime) return;
  if (view.kind !== "maintained") {
    throw new TidemarkError(
      "native_view",
      "A native materialized view cannot be real-time.",
      "Take it over with `tidemark adopt --replace` first.",
    );
  }
  const [adopted] = await tx.select().from(mviews).where(eq(mviews.sourceId, viewId));
  if (adopted) throw mustStayRealTime(adopted.createdName);
  const keepsPlan = realTime && !view.completeOnlyReason && (await compilesTheSame(tx, viewId));
  await tx.update(mviews).set({ realTime }).where(eq(mviews.id, viewId));
  if (realTime) await (keepsPlan ? addReads(tx, view) : recompile(tx, viewId));
  await tx.execute(sql`
    SELECT tidemark.publish_view(view_id) FROM tidemark.mview_states WHERE view_id = ${viewId} AND last_refresh_at IS NOT NULL`);
  if (!realTime) await tx.execute(sql`SELECT tidemark.drop_objects(${`^v${viewId}_(live|read_)`})`);
}
