import { eq, sql } from "drizzle-orm";
import { refreshBackoffs } from "../../catalog/schema/scheduler";
import { mviews } from "../../catalog/schema/views";
import { type Executor, queryRow } from "../../database/connect";
import { change } from "../../database/recording";
import { TidemarkError } from "../../errors";
import { checkedCron, checkedTimeZone, nextRun } from "./cron";
import { requireTargetLag } from "./target-lag";

/** A view has a target lag, a cron schedule or neither, so giving one takes the other away. */
export interface Schedule {
  /** An interval as PostgreSQL reads it. Null, without `cron`, is on demand only. */
  targetLag?: string | null;
  cron?: string | null;
  /** For `cron`. By default the one that the view has, or else UTC. */
  timeZone?: string | null;
  /** Resuming also ends the wait after a failure or a cancel. */
  paused?: boolean;
}

export async function requireSchedule(db: Executor, { targetLag, cron, timeZone }: Schedule): Promise<void> {
  if (typeof targetLag === "string" && typeof cron === "string") {
    throw new TidemarkError(
      "invalid_schedule",
      "A view has a target lag or a cron schedule, not both.",
      "Leave one out.",
    );
  }
  if (typeof targetLag === "string") await requireTargetLag(db, targetLag);
  if (typeof cron === "string") checkedCron(cron);
  if (typeof timeZone === "string") checkedTimeZone(timeZone);
}

async function saveCron(tx: Executor, viewId: number, { cron, timeZone }: Schedule): Promise<void> {
  const present = await queryRow<{ cron: string | null; timeZone: string | null; now: string }>(
    tx,
    sql`SELECT cron, time_zone AS "timeZone", clock_timestamp() AS now FROM tidemark.mviews WHERE id = ${viewId}`,
  );
  const text = cron ?? present.cron;
  if (text === null) {
    throw new TidemarkError(
      "invalid_schedule",
      "A time zone goes with a cron schedule, and the view has none.",
      "Give one too.",
    );
  }
  const wanted = {
    cron: checkedCron(text),
    timeZone: checkedTimeZone(timeZone ?? present.timeZone ?? "UTC"),
  };
  // Saving the same schedule again must not lose a run that is due.
  if (wanted.cron === present.cron && wanted.timeZone === present.timeZone) return;
  const nextRunAt = nextRun(wanted.cron, wanted.timeZone, Date.parse(present.now));
  await change(
    tx,
    tx
      .update(mviews)
      .set({ ...wanted, nextRunAt, targetLag: null })
      .where(eq(mviews.id, viewId)),
  );
}

/** Changes the parts of a view's schedule that are given. */
export async function saveSchedule(tx: Executor, viewId: number, schedule: Schedule): Promise<void> {
  const { targetLag, cron, timeZone, paused } = schedule;
  const view = eq(mviews.id, viewId);
  if (typeof cron !== "string" && (targetLag !== undefined || cron === null)) {
    await change(
      tx,
      tx.update(mviews).set({ targetLag, cron: null, timeZone: null, nextRunAt: null }).where(view),
    );
  }
  if (typeof cron === "string" || typeof timeZone === "string") await saveCron(tx, viewId, schedule);
  if (paused !== undefined) await change(tx, tx.update(mviews).set({ paused }).where(view));
  if (paused === false)
    await change(tx, tx.delete(refreshBackoffs).where(eq(refreshBackoffs.viewId, viewId)));
}
