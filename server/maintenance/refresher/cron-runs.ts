import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { nextRun } from "../../views/schedule/cron";
import type { Candidate } from "./candidates";
import { dueViews, hasHadRun, waitsFor } from "./plan";

/** The views whose cron run has happened, or has nothing to do even once the views beneath them have had theirs. */
export function finishedRuns(views: Candidate[], now: number): Candidate[] {
  const called = views.filter(({ cron, runAt }) => cron !== null && runAt !== null);
  if (called.length === 0) return [];
  const waits = waitsFor(
    dueViews(views, { now, load: "busy", tickMs: 0, isInWindow: false, lanes: 1 }),
    views,
  );
  return called.filter((view) => hasHadRun(view) || (view.state === "fresh" && !waits(view)));
}

/**
 * Sets the next run of views whose last is done. That happens only after its refresh has committed, so a crash
 * loses no run, and all the runs that were missed before that refresh began are met by it.
 */
export async function advanceCronRuns(tx: Executor, done: Candidate[], now: number): Promise<void> {
  if (done.length === 0) return;
  const runs = done.map(({ id, cron, timeZone, runAt, state, lastRefreshAt }) => {
    const metAt = state === "fresh" ? now : Date.parse(lastRefreshAt ?? "");
    return { id, was: new Date(runAt ?? 0), next: nextRun(cron ?? "", timeZone ?? "UTC", metAt) };
  });
  await tx.execute(sql`
    WITH free AS (
      SELECT v.id, run.next FROM tidemark.mviews v
      JOIN json_to_recordset(${JSON.stringify(runs)}::text::json) AS run (id integer, was timestamptz, next timestamptz)
        ON run.id = v.id AND abs(date_part('epoch', run.was - v.next_run_at)) < 0.002
      FOR NO KEY UPDATE OF v SKIP LOCKED)
    UPDATE tidemark.mviews v SET next_run_at = free.next FROM free WHERE free.id = v.id`);
}
