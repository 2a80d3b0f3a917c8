import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { describeError, type Problem } from "../../errors";
import type { Context } from "../context";
import { retryCause } from "../retry-rules";
import type { Progress } from "./progress";
import type { StepResult, Task } from "./task";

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

type Taken = { id: number; isHead: boolean } & ({ result: StepResult } | { problem: Problem });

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
    if (progress.state === "prepare") await task.prepare?.(tx);
    if (task.sharedLock && progress.state === "purge") await tx.execute(task.sharedLock);
    if (progress.queue.length === 0 && !progress.isLastPage) await fetchPage({ ...work, tx });
  });
}

function leaveSubject(progress: Progress, id: number): void {
  if (id === progress.queue[0]) progress.steps = 0;
  progress.queue = progress.queue.filter((queued) => queued !== id);
}

async function giveUpSubject({ tx, task, progress }: Work, id: number, problem: Problem): Promise<void> {
  leaveSubject(progress, id);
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

/** Steps and retries are counted for the head of the queue; those beside it get theirs when they are it. */
async function takeStep(work: Work, id: number, limit: number): Promise<Taken> {
  const { tx, db, task, progress, now } = work;
  const isHead = id === progress.queue[0];
  const step = { tx, db, id, now, limit, stepsTaken: isHead ? progress.steps : 0 };
  return task.step(step).then(
    (result) => ({ id, isHead, result }),
    (error: unknown) => ({ id, isHead, problem: describeError(error) }),
  );
}

/** Adds a step to the round. Returns its problem if the round should wait and retry. */
async function tally(work: Work, taken: Taken): Promise<Problem | undefined> {
  const { progress } = work;
  const { id, isHead } = taken;
  if ("problem" in taken) {
    const isRetryable = retryCause(taken.problem.code) !== undefined;
    const isLastTry = isHead && (progress.retries + 1) % TRIES_PER_SUBJECT === 0;
    if (!isRetryable || isLastTry) await giveUpSubject(work, id, taken.problem);
    return isRetryable && isHead ? taken.problem : undefined;
  }
  const { rows, outcome, pauseMs } = taken.result;
  if (isHead) {
    progress.retries = 0;
    progress.steps += 1;
  }
  progress.purgedRows += rows;
  if (pauseMs !== undefined) progress.pauseMs = Math.max(progress.pauseMs ?? 0, pauseMs);
  if (outcome === "finished") progress.purgedViews += 1;
  if (outcome !== "more") leaveSubject(progress, id);
  return undefined;
}

/** Works down the queue until the tick's budget is spent. Returns a retryable problem that ended it early. */
export async function takeSteps(work: Work): Promise<Problem | undefined> {
  const { task, progress } = work;
  const degree = (await task.degree?.(work.tx)) ?? 1;
  const rowsAtEnd = progress.purgedRows + task.rowsPerTick;
  for (let steps = 0; steps < STEPS_PER_TICK; steps += degree) {
    const ids = progress.queue.slice(0, degree);
    const limit = rowsAtEnd - progress.purgedRows;
    if (ids.length === 0 || limit <= 0 || work.signal?.aborted) break;
    let problem: Problem | undefined;
    for (const taken of await Promise.all(ids.map((id) => takeStep(work, id, limit)))) {
      problem = (await tally(work, taken)) ?? problem;
    }
    if (problem || ids.some((id) => progress.queue.includes(id))) return problem;
  }
  return undefined;
}
