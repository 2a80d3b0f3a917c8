import type { Context } from "../context";
import type { ProblemLog } from "../problem-log";
import type { Job } from "../repeat";
import type { Task } from "./task";
import { type Pace, tick } from "./tick";

const RETRY_PAUSE_MS = 1000;
/** Before asking again whether another server's tick has ended. */
const BUSY_PAUSE_MS = 1000;
/** A task is looked at this soon even if nothing is due, since a server may have died in mid-round. */
const LONGEST_SLEEP_MS = 10_000;

/** Ticks a task for ever: a round at once, and then one `roundIntervalMs` after each has ended. */
export function roundsJob(context: Context, problems: ProblemLog, task: Task, roundIntervalMs: number): Job {
  const source = `${task.name} round`;
  let isFirstTick = true;
  const pace: Pace = {
    maxRetries: Infinity,
    gapMs(progress, purgePauseMs) {
      if (progress.startedAt) return progress.retries > 0 ? RETRY_PAUSE_MS : purgePauseMs;
      return isFirstTick ? 0 : roundIntervalMs;
    },
  };
  return {
    name: task.name,
    async run() {
      const result = await tick(context, task, pace);
      isFirstTick = false;
      if (!result) return BUSY_PAUSE_MS;
      const { log, retrying, waitMs } = result;
      if (retrying) problems.report(source, `The ${source} is retrying`, retrying);
      if (log?.errorCode) {
        problems.report(source, `The ${source} failed`, {
          code: log.errorCode,
          message: log.errorMessage ?? "",
        });
      }
      if (log?.status === "success") problems.clear(source);
      return Math.min(waitMs, LONGEST_SLEEP_MS);
    },
  };
}
