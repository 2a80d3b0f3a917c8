import { eq } from "drizzle-orm";
import { describeChanges, writeAudit } from "../audit/write";
import { mviewStates, mviews } from "../catalog/schema/views";
import { setupTransaction } from "../catalog/setup-transaction";
import type { Database } from "../database/connect";
import { type FoundView, findView } from "./find";
import type { RefreshMethod } from "./install-plan";
import { recompile } from "./recompile";
import { requireTargetLag } from "./target-lag";

export interface ViewChanges {
  refresh?: RefreshMethod;
  /** Null for on demand only. */
  targetLag?: string | null;
}

export async function alterView(
  db: Database,
  name: string,
  { refresh, targetLag }: ViewChanges,
): Promise<FoundView> {
  const view = await findView(db, name);
  if (typeof targetLag === "string") await requireTargetLag(db, targetLag);
  if (refresh === undefined && targetLag === undefined) return view;
  await setupTransaction(db, async (tx) => {
    // A COMPLETE view stops holding its logs, so no refresh that relies on that hold may be under way or follow.
    if (refresh === "complete")
      await tx.update(mviewStates).set({ viewId: view.id }).where(eq(mviewStates.viewId, view.id));
    const [altered] = await tx
      .update(mviews)
      .set({ refreshMethod: refresh, targetLag })
      .where(eq(mviews.id, view.id))
      .returning({ completeOnlyReason: mviews.completeOnlyReason });
    await writeAudit(tx, "alter", view.name, describeChanges({ refresh, targetLag }));
    // Whatever kept it from having a fast plan may have gone.
    if (refresh && refresh !== "complete" && altered?.completeOnlyReason) await recompile(tx, view.id);
  });
  return view;
}
