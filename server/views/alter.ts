import { eq } from "drizzle-orm";
import { describeChanges, writeAudit } from "../audit/write";
import { mviewStates, mviews } from "../catalog/schema/views";
import { setupTransaction } from "../catalog/setup-transaction";
import type { Database } from "../database/connect";
import { type FoundView, findView } from "./find";
import type { RefreshMethod } from "./install-plan";
import { setRealTime } from "./real-time/set-real-time";
import { recompile } from "./recompile";
import { requireSchedule, type Schedule, saveSchedule } from "./schedule/schedule";

export interface ViewChanges extends Schedule {
  refresh?: RefreshMethod;
  realTime?: boolean;
}

export async function alterView(db: Database, name: string, changes: ViewChanges): Promise<FoundView> {
  const view = await findView(db, name);
  const { refresh } = changes;
  await requireSchedule(db, changes);
  if (Object.values(changes).every((value) => value === undefined)) return view;
  await setupTransaction(db, async (tx) => {
    // A COMPLETE view stops holding its logs, so no refresh that relies on that hold may be under way or follow.
    if (refresh === "complete")
      await tx.update(mviewStates).set({ viewId: view.id }).where(eq(mviewStates.viewId, view.id));
    await saveSchedule(tx, view.id, changes);
    await writeAudit(tx, "alter", view.name, describeChanges(changes));
    if (changes.realTime !== undefined) await setRealTime(tx, view.id, changes.realTime);
    if (!refresh) return;
    const [altered] = await tx
      .update(mviews)
      .set({ refreshMethod: refresh })
      .where(eq(mviews.id, view.id))
      .returning({ completeOnlyReason: mviews.completeOnlyReason });
    // Whatever kept it from having a fast plan may have gone.
    if (refresh !== "complete" && altered?.completeOnlyReason) await recompile(tx, view.id);
  });
  return view;
}
