import { sql } from "drizzle-orm";
import { mlogs } from "../../catalog/schema/logs";
import { type Executor, queryRows } from "../../database/connect";
import { describeError } from "../../errors";
import type { RepairableCode } from "../../logs/doctor/diagnose";
import { repair } from "../../logs/doctor/repair";
import { sweepBuilds } from "../../views/build/build";
import { sqlTime } from "../context";
import type { Step, StepResult, Task } from "../rounds/task";

/** Cleaning these loses nothing that anybody could use. A view's own remains are left to a DBA. */
const CLEANED: RepairableCode[] = ["orphan_log", "orphan_dependency", "unread_log", "unread_columns"];
/** Long enough to be seen, and for a migration that is under way to end. */
const SHOWN_FOR = sql`interval '1 hour'`;

/** A view may have a new owner, whether or not it reads a log. One that is being refreshed is left to that refresh. */
function lendStorage(tx: Executor): Promise<unknown> {
  return tx.execute(sql`
    SELECT tidemark.lend_storage(view_id) FROM (
      SELECT view_id FROM tidemark.mview_states WHERE view_id = ANY (ARRAY(SELECT view_id FROM tidemark.unlent_storage()))
      FOR NO KEY UPDATE SKIP LOCKED) AS free`);
}

async function tidyOnce({ tx, db, id, now }: Step): Promise<StepResult> {
  await sweepBuilds(db);
  // A view on a quiet table is not refreshed, and so would not otherwise be looked at.
  await db.execute(
    sql`SELECT tidemark.save_fittings(view_id) FROM tidemark.mlog_readers WHERE log_id = ${id}`,
  );
  // The table may have a new owner.
  await db.execute(sql`SELECT tidemark.lend_capture(${id}::int)`);
  const look = sql`
    SELECT untidy_since IS NOT NULL AS "wasUntidy", untidy_since <= ${sqlTime(now)} - ${SHOWN_FOR} AS "isDue",
           (SELECT min(code) FROM tidemark.log_findings(id) WHERE code IN ${CLEANED}) AS code
    FROM tidemark.mlogs WHERE id = ${id}`;
  const [log] = await tx.transaction((savepoint) =>
    queryRows<{ wasUntidy: boolean; isDue: boolean | null; code: RepairableCode | null }>(savepoint, look),
  );
  let isCleaned = false;
  if (log?.code && log.isDue) {
    try {
      isCleaned = await repair(db, { code: log.code, logId: id, viewId: null });
    } catch (error) {
      // It has been trying for the table's lock long enough, and each try holds up writers.
      if (describeError(error).code === "55P03") return { rows: 0, outcome: "postponed" };
      throw error;
    }
  }
  const isUntidy = Boolean(log?.code) && !isCleaned;
  if (log && isUntidy !== log.wasUntidy) {
    await db.execute(sql`
      UPDATE tidemark.mlogs SET untidy_since = ${isUntidy ? sqlTime(now) : null}
      WHERE id = (SELECT id FROM tidemark.mlogs WHERE id = ${id} FOR NO KEY UPDATE SKIP LOCKED)`);
  }
  return { rows: Number(isCleaned), outcome: "finished" };
}

/** Cleans up orphans, logs without readers and unread columns, once they have been on show for an hour. */
export const logMaintenance: Task = {
  name: "log_maintenance",
  subjects: mlogs,
  subjectName: sql`tidemark.log_name(id)`,
  rowsPerTick: 1,
  prepare: lendStorage,
  step: tidyOnce,
};
