import type { SQL } from "drizzle-orm";
import type { mlogs } from "../../catalog/schema/logs";
import type { rounds } from "../../catalog/schema/maintenance";
import type { mviews } from "../../catalog/schema/views";
import type { Database, Executor } from "../../database/connect";

export type TaskName = (typeof rounds.$inferSelect)["task"];

export interface Step {
  /** Work done here commits together with the round's progress. A step that may fail takes a savepoint. */
  tx: Executor;
  /** For work that must commit at once. */
  db: Database;
  /** The view or log to work on. */
  id: number;
  now: number;
  /** What is left of the tick's rowsPerTick. */
  limit: number;
  /** How many steps this round has already spent on the id. */
  stepsTaken: number;
}

export interface StepResult {
  rows: number;
  /** "more" stays on the id; "postponed" leaves it, unfinished, to the next round. */
  outcome: "finished" | "more" | "postponed";
  /** The pause before the next tick, if not the usual one. */
  pauseMs?: number;
}

/** What differs between tasks. A round calls `step` for each row of `subjects`, in id order. */
export interface Task {
  name: TaskName;
  subjects: typeof mviews | typeof mlogs;
  /** How a row of `subjects` is named in an error. */
  subjectName: SQL;
  /** A lock that every step needs. Taken first, so that waiting for it is not blamed on one subject. */
  sharedLock?: SQL;
  /** A tick ends once it has removed this many rows. */
  rowsPerTick: number;
  /** How many subjects to work on at once; one unless given. Such steps must leave `tx` alone. */
  degree?(tx: Executor): Promise<number>;
  /** Quick work that is done once a round, even if there is no subject. */
  prepare?(tx: Executor): Promise<unknown>;
  step(step: Step): Promise<StepResult>;
}
