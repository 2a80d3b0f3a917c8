import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { describeError, type Problem } from "../../errors";
import type { Context } from "../context";
import { retryCause } from "../retry-rules";
import type { Progress } from "./progress";
import type { Task } from "./task";

const PAGE_SIZE = 1000;
/** Each step is a subtransaction, and more than 64 of them in one transaction slow every session down. */
const STEPS_PER_TICK = 50;
/** A subject that keeps meeting a retryable error is given up after this many ticks, for the others' sake. */
const TRIES_PER_SUBJECT = 5;

/** One tick's view of a round. The functions below change `progress` in place. */
export interface Work extends Context {
  tx: Executor;
  task: Task;
  progress: Progress;
  now: number;
}

async function fetchPage({ tx, task, progress }: Work): Promise<void> {
  const page = await queryRows<{ id: number }>(
    tx,
    sql`SELECT id FROM ${task.subjects} WHERE id > ${progress.lastFetchedId} ORDER BY id LIMIT ${PAGE_SIZE}`,
  );
  progress.queue = page.map((subject) => subject.id);
  progress.lastFetchedId = progress.queue.at(-1) ?? progress.lastFetchedId;
  progress.isLastPage = page.length < PAGE_SIZE;
  progress.fetchedViews += page.length;
}

/** Gets the tick ready to take steps. An error here is the round's, and no subject's. */
export async function readyQueue(work: Work): Promise<void> {
  const { task, progress } = work;
  await work.tx.transaction(async (tx) => {
    if (task.sharedLock && progress.state === "purge") await tx.execute(task.sharedLock);
    if (progress.queue.length === 0 && !progress.isLastPage) await fetchPage({ ...work, tx });
  });
}

function leaveSubject(progress: Progress): void {
  progress.queue.shift();
  progress.steps = 0;
}

async function giveUpSubject({ tx, task, progress }: Work, id: number, problem: Problem): Promise<void> {
  leaveSubject(progress);
  const [subject] = await queryRows<{ name: string }>(
    tx,
    sql`SELECT ${task.subjectName} AS name FROM ${task.subjects} WHERE id = ${id}`,
  );
  // It was dropped during the round, which is no failure.
  if (!subject) return;
  progress.failedViews += 1;
  progress.errorCode ??= problem.code;
  progress.errorMessage ??= `${subject.name}: ${problem.message}`;
}

/** Works down the queue until the tick's budget is spent. Returns a retryable problem that ended it early. */
export async function takeSteps(work: Work): Promise<Problem | undefined> {
  const { db, task, progress, now } = work;
  let limit = task.rowsPerTick;
  for (const id of progress.queue.slice(0, STEPS_PER_TICK)) {
    if (limit <= 0 || work.signal?.aborted) break;
    try {
      const { rows, outcome } = await work.tx.transaction((tx) =>
        task.step({ tx, db, id, now, limit, stepsTaken: progress.steps }),
      );
      progress.retries = 0;
      progress.steps += 1;
      progress.purgedRows += rows;
      limit -= rows;
      if (outcome === "more") break;
      if (outcome === "finished") progress.purgedViews += 1;
      leaveSubject(progress);
    } catch (error) {
      const problem = describeError(error);
      const isRetryable = retryCause(problem.code) !== undefined;
      const isLastTry = (progress.retries + 1) % TRIES_PER_SUBJECT === 0;
      if (!isRetryable || isLastTry) await giveUpSubject(work, id, problem);
      if (isRetryable) return problem;
    }
  }
  return undefined;
}
