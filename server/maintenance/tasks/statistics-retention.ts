import { sql } from "drizzle-orm";
import { mviews } from "../../catalog/schema/views";
import { sqlTime } from "../context";
import type { Step, StepResult, Task } from "../rounds/task";

/** The period is read at every step, so a DBA who lengthens it stops a purge that is under way. */
async function deleteExpired({ tx, id, now, limit }: Step): Promise<StepResult> {
  const { count: rows } = await tx.execute(sql`
    DELETE FROM tidemark.refresh_stats WHERE id = ANY (ARRAY(
      SELECT id FROM tidemark.refresh_stats
      WHERE view_id = ${id} AND started_at < (
        SELECT tidemark.retention_cutoff(retention_period, ${sqlTime(now)}) FROM tidemark.mviews WHERE id = ${id})
      ORDER BY started_at LIMIT ${limit}))`);
  return { rows, outcome: rows < limit ? "finished" : "more" };
}

/** Deletes refresh records that are older than their view's retention period. */
export const statisticsRetention: Task = {
  name: "statistics_retention",
  subjects: mviews,
  subjectName: sql`tidemark.view_name(id)`,
  sharedLock: sql`LOCK TABLE tidemark.refresh_stats IN ROW EXCLUSIVE MODE`,
  rowsPerTick: 1000,
  step: (step) => step.tx.transaction((tx) => deleteExpired({ ...step, tx })),
};
