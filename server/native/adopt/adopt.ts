import { eq, sql } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { mviews } from "../../catalog/schema/views";
import { setupTransaction } from "../../catalog/setup-transaction";
import { type Database, type Executor, queryRows } from "../../database/connect";
import { describeError, type Problem } from "../../errors";
import { setRealTime } from "../../views/real-time/set-real-time";
import { recompile } from "../../views/recompile";
import { refreshView } from "../../views/refresh";
import { outwaitSnapshots } from "../../views/replace/older-snapshots";
import type { Schedule } from "../../views/schedule/schedule";
import { DEFAULT_TARGET_LAG } from "../../views/schedule/target-lag";
import { stageDependents } from "../swap/build";
import type { Survey } from "../swap/survey";
import { swap } from "../swap/swap";
import { keepingName } from "./keep";
import { type AdoptionPlan, type AdoptOptions, planAdoption } from "./plan";
import { replacing } from "./replace";
import type { Staged } from "./stage";

export interface Adoption extends AdoptionPlan {
  /** Of the view under its own name. */
  id: number;
  /** The view that Tidemark maintains: the same, with `replace`. */
  maintainedView: string;
  /** Why the refresh that starts its logs failed. The adoption stands, and the next refresh is complete. */
  refreshProblem: Problem | null;
  /** A replacement was left real-time unasked, because a transaction with an older snapshot is still open. */
  staysRealTime: boolean;
}

async function takeOver(
  tx: Executor,
  plan: AdoptionPlan,
  found: Survey,
  options: AdoptOptions,
): Promise<{ id: number; staged: Staged }> {
  const staged = await (options.replace ? replacing : keepingName)(tx, found, options);
  await stageDependents(tx, found);
  return swap(tx, found, {
    successor: staged.successor,
    tables: plan.explanation.tables.map((table) => ({ table, mode: "SHARE ROW EXCLUSIVE" })),
    async finish(step) {
      const id = await staged.finish(step);
      await writeAudit(
        step,
        options.replace ? "adopt --replace" : "adopt",
        plan.name,
        found.root.query.trim(),
      );
      const realTime = !options.replace || options.realTime || staged.isFilled;
      await step
        .update(mviews)
        .set({ refreshMethod: options.refresh ?? "force", realTime })
        .where(eq(mviews.id, staged.viewId));
      // Writers wait from the moment that their tables gain logs, so that comes last.
      await recompile(step, staged.viewId);
      if (staged.isFilled) await step.execute(sql`SELECT tidemark.publish_view(${staged.viewId}::int)`);
      return { id, staged };
    },
  });
}

/** What was asked for; or else a replaced view's own schedule, if it had one; or else the usual. */
async function scheduleFor(tx: Executor, plan: AdoptionPlan, asked: Schedule): Promise<Schedule> {
  if (asked.targetLag !== undefined || asked.cron) return {};
  const [own] = await queryRows<Schedule>(
    tx,
    sql`SELECT target_lag::text AS "targetLag", cron, time_zone AS "timeZone", paused FROM tidemark.mviews
        WHERE id = tidemark.native_id(${plan.name}::text::regclass) AND num_nonnulls(target_lag, cron) > 0`,
  );
  if (!own || !plan.replace) return { targetLag: plan.explanation.fast ? DEFAULT_TARGET_LAG : null };
  return { ...own, timeZone: asked.timeZone ?? own.timeZone, paused: asked.paused ?? own.paused };
}

const OLDER_SNAPSHOTS_MS = 10_000;

/** New storage is empty to a snapshot from before it, for which a real-time view runs the query instead. */
async function endRealTime(db: Database, viewId: number, options: AdoptOptions): Promise<void> {
  await outwaitSnapshots(db, undefined, AbortSignal.timeout(OLDER_SNAPSHOTS_MS));
  await setupTransaction(db, async (tx) => {
    await setRealTime(tx, viewId, false);
    // Only its real-time reads needed logs.
    if (options.refresh === "complete") await recompile(tx, viewId);
  });
}

/** Takes over a native materialized view, in one transaction that locks only at its end. */
export async function adoptView(db: Database, name: string, options: AdoptOptions = {}): Promise<Adoption> {
  const { plan, id, staged } = await db.transaction(
    async (tx) => {
      const { plan, found } = await planAdoption(tx, name, options);
      const schedule = await scheduleFor(tx, plan, options);
      return { plan, ...(await takeOver(tx, plan, found, { ...options, ...schedule })) };
    },
    { isolationLevel: "read committed" },
  );
  // A position taken before the logs were committed would miss changes.
  const needsPosition = !plan.replace || (staged.isFilled && plan.explanation.fast);
  const refreshProblem = needsPosition
    ? await refreshView(db, staged.name).then(() => null, describeError)
    : null;
  const staysRealTime =
    plan.replace &&
    staged.isFilled &&
    !options.realTime &&
    (await endRealTime(db, id, options).then(
      () => false,
      () => true,
    ));
  return { ...plan, id, maintainedView: staged.name, refreshProblem, staysRealTime };
}
