import { sql } from "drizzle-orm";
import { mlogs } from "../../catalog/schema/logs";
import { purgeStep } from "../../logs/purge/step";
import type { Step, StepResult, Task } from "../rounds/task";

/** Under steady writes a log may always have more to purge. This is what ends its turn. */
const STEPS_PER_LOG = 100;
/** What is in the way is often a query that ends in a moment. */
const STEPS_PER_BUSY_LOG = 3;

async function purgeOnce({ db, id, stepsTaken }: Step): Promise<StepResult> {
  const { status, rows, more } = await purgeStep(db, id);
  if (status !== "busy" && !more) return { rows, outcome: "finished" };
  const allowed = status === "busy" ? STEPS_PER_BUSY_LOG : STEPS_PER_LOG;
  return { rows, outcome: stepsTaken + 1 < allowed ? "more" : "postponed" };
}

/** Seals stones and purges every log to its watermark. */
export const logPurge: Task = {
  name: "log_purge",
  subjects: mlogs,
  subjectName: sql`tidemark.log_name(id)`,
  // A purge step sets its own size, so any step that removes rows is a tick's worth.
  rowsPerTick: 1,
  step: purgeOnce,
};
