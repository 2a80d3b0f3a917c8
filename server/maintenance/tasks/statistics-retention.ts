import { sql } from "drizzle-orm";
import { mviews } from "../../catalog/schema/views";
import { deleteHistory, RECORDS_PER_BATCH } from "../../views/statistics/purge";
import { sqlTime } from "../context";
import type { Step, StepResult, Task } from "../rounds/task";

/** The period is read at every step, so a DBA who lengthens it stops a purge that is under way. */
async function deleteExpired({ tx, id, now, limit }: Step): Promise<StepResult> {
  const cutoff = sql`(SELECT tidemark.retention_cutoff(retention_period, ${sqlTime(now)}) FROM tidemark.mviews WHERE id = ${id})`;
  const rows = await tx.transaction((savepoint) => deleteHistory(savepoint, id, cutoff, limit));
  return { rows, outcome: rows < limit ? "finished" : "more" };
}

/** Deletes refresh records that are older than their view's retention period. */
export const statisticsRetention: Task = {
  name: "statistics_retention",
  subjects: mviews,
  subjectName: sql`tidemark.view_name(id)`,
  sharedLock: sql`LOCK TABLE tidemark.refresh_stats IN ROW EXCLUSIVE MODE`,
  rowsPerTick: RECORDS_PER_BATCH,
  step: deleteExpired,
};
