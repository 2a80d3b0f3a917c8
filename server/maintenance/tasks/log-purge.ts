import { sql } from "drizzle-orm";
import { mlogs } from "../../catalog/schema/logs";
import { type Executor, queryRow } from "../../database/connect";
import { purgeStep } from "../../logs/purge/step";
import { pauseOf } from "../../logs/throttle/throttled";
import type { Step, StepResult, Task } from "../rounds/task";

/** Under steady writes a log may always have more to purge. These are what end its turn. */
const STEPS_PER_LOG = 100;
const PAUSES_PER_LOG_MS = 60_000;
/** What is in the way is often a query that ends in a moment. */
const STEPS_PER_BUSY_LOG = 3;

async function purgeOnce({ db, id, stepsTaken }: Step): Promise<StepResult> {
  const { isAtRest } = await queryRow<{ isAtRest: boolean }>(
    db,
    sql`SELECT tidemark.is_at_rest(${id}::integer) AS "isAtRest"`,
  );
  if (isAtRest) return { rows: 0, outcome: "finished" };
  const { status, rows, more } = await purgeStep(db, id);
  if (status !== "busy" && !more) return { rows, outcome: "finished" };
  const pauseMs = await pauseOf(db, id);
  const allowed = Math.min(
    status === "busy" ? STEPS_PER_BUSY_LOG : STEPS_PER_LOG,
    PAUSES_PER_LOG_MS / pauseMs,
  );
  return { rows, pauseMs, outcome: stepsTaken + 1 < allowed ? "more" : "postponed" };
}

async function parallelDegree(tx: Executor): Promise<number> {
  const query = sql`SELECT purge_parallel AS degree FROM tidemark.settings`;
  return (await queryRow<{ degree: number }>(tx, query)).degree;
}

/** Seals stones, and purges to its watermark every log whose policy says so. */
export const logPurge: Task = {
  name: "log_purge",
  subjects: mlogs,
  subjectName: sql`tidemark.log_name(id)`,
  // A purge step sets its own size, so any step that removes rows is a tick's worth.
  rowsPerTick: 1,
  degree: parallelDegree,
  step: purgeOnce,
};
