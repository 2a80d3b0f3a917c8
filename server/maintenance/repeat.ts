import { describeError } from "../errors";
import type { Context } from "./context";
import type { ProblemLog } from "./problem-log";
import { retryCause } from "./retry-rules";

export interface Job {
  name: string;
  /** Does one bounded piece of work, and returns the milliseconds until the next. */
  run(): Promise<number>;
}

const PAUSE_AFTER_ERROR_MS = 2000;
/** A job looks again this soon even if nothing is due, since a server may have died in mid-round. */
const LONGEST_SLEEP_MS = 10_000;

/** Runs a job until the signal aborts. Each run sets the time of the next, so runs never overlap. */
export async function repeat({ clock, signal }: Context, problems: ProblemLog, job: Job): Promise<void> {
  while (!signal?.aborted) {
    let waitMs = PAUSE_AFTER_ERROR_MS;
    try {
      waitMs = await job.run();
      problems.clear(job.name);
    } catch (error) {
      if (signal?.aborted) return;
      const problem = describeError(error);
      // One outage shows several codes as the database goes down and comes up.
      const kind = retryCause(problem.code) === "connection" ? "connection" : problem.code;
      problems.report(job.name, "Maintenance is waiting", problem, kind);
    }
    await clock.sleep(Math.min(waitMs, LONGEST_SLEEP_MS), signal);
  }
}
