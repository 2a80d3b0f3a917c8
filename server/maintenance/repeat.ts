import { describeError } from "../errors";
import type { Context } from "./context";
import type { ProblemLog } from "./problem-log";
import { retryCause } from "./retry-rules";

export interface Job {
  name: string;
  /** Does one bounded piece of work, and returns the milliseconds until the next. */
  run(): Promise<number>;
  /** Winds up work that goes on between runs. */
  finish?(): Promise<void>;
}

const PAUSE_AFTER_ERROR_MS = 2000;

/** With thousands of views or logs, looking at them may take no more than one part in this many of the time. */
const LOOK_SHARE = 10;

export function restAfter(costMs: number, intervalMs: number): number {
  return Math.max(intervalMs, costMs * LOOK_SHARE);
}

/** Runs a job until the signal aborts. Each run sets the time of the next, so runs never overlap. */
export async function repeat({ clock, signal }: Context, problems: ProblemLog, job: Job): Promise<void> {
  while (!signal?.aborted) {
    let waitMs = PAUSE_AFTER_ERROR_MS;
    try {
      waitMs = await job.run();
      problems.clear(job.name);
    } catch (error) {
      if (signal?.aborted) break;
      const problem = describeError(error);
      // One outage shows several codes as the database goes down and comes up.
      const kind = retryCause(problem.code) === "connection" ? "connection" : problem.code;
      problems.report(job.name, "Maintenance is waiting", problem, kind);
    }
    await clock.sleep(waitMs, signal);
  }
  await job.finish?.();
}
