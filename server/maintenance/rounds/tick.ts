import { settings } from "../../catalog/schema/settings";
import type { Executor } from "../../database/connect";
import { describeError, type Problem } from "../../errors";
import type { Context } from "../context";
import { exclusively } from "../exclusively";
import { retryCause } from "../retry-rules";
import { type Progress, readProgress, saveProgress, unstartedRound } from "./progress";
import { type RoundLog, readRoundLog, writeRoundLog } from "./round-log";
import type { Task } from "./task";
import { readyQueue, takeSteps, type Work } from "./work";

export interface Pace {
  /** How long after the task's last tick, by any server, its next is due. */
  gapMs(progress: Progress, purgePauseMs: number): number;
  /** After this many ticks in a row with a retryable error, the round fails. */
  maxRetries: number;
}

export interface TickResult {
  progress: Progress;
  /** Until the next tick is due. */
  waitMs: number;
  /** The retryable problem that kept this tick in place. */
  retrying?: Problem;
  /** Present when this tick ended a round. */
  log?: RoundLog;
}

function fail(progress: Progress, problem: Problem): void {
  progress.state = "fail";
  progress.errorCode = problem.code;
  progress.errorMessage = problem.message;
}

/** The work of PREPARE or PURGE, and the move to the next state. Returns the problem that prevented it. */
async function advance(work: Work): Promise<Problem | undefined> {
  const { progress } = work;
  try {
    await readyQueue(work);
  } catch (error) {
    return describeError(error);
  }
  if (progress.state === "prepare") {
    progress.state = "purge";
    return undefined;
  }
  const problem = await takeSteps(work);
  if (progress.queue.length === 0 && progress.isLastPage) {
    progress.state = progress.errorCode ? "fail" : "success";
  }
  return problem;
}

async function runState(work: Work, pace: Pace): Promise<Omit<TickResult, "waitMs">> {
  const { tx, clock, progress, now } = work;
  if (progress.state === "success" || progress.state === "fail") {
    await writeRoundLog(tx, progress, now);
    const log = await readRoundLog(tx, progress.task, progress.round);
    return { progress: unstartedRound(progress.task, progress.round + 1), log };
  }
  const cost = progress.state === "prepare" ? "prepareCostMs" : "purgeCostMs";
  progress.startedAt ??= new Date(now);
  const problem = await advance(work);
  progress[cost] += (await clock.now(tx)) - now;
  progress.retries = problem ? progress.retries + 1 : 0;
  if (!problem || (retryCause(problem.code) && progress.retries < pace.maxRetries)) {
    return { progress, retrying: problem };
  }
  fail(progress, problem);
  return { progress };
}

async function readPurgePause(tx: Executor): Promise<number> {
  const [row] = await tx.select({ ms: settings.purgePauseMs }).from(settings);
  return row?.ms ?? 0;
}

/**
 * One bounded step of the state machine, if it is due:
 *
 *     PREPARE -> PURGE (as many ticks as it needs) -> SUCCESS or FAIL -> the next round's PREPARE
 *
 * A retryable error stays in place, and any other goes to FAIL. Returns undefined while another server
 * is in a tick of the task. Throws, having changed nothing, when the catalog cannot be used.
 */
export function tick(context: Context, task: Task, pace: Pace): Promise<TickResult | undefined> {
  return exclusively(context.db, task.name, async (tx) => {
    const progress = await readProgress(tx, task.name);
    const pauseMs = await readPurgePause(tx);
    const now = await context.clock.now(tx);
    const sinceLastTick = now - (progress.lastTickAt?.getTime() ?? -Infinity);
    // The distance is absolute so that a clock that was set back cannot stall the task.
    const waitMs = pace.gapMs(progress, progress.pauseMs ?? pauseMs) - Math.abs(sinceLastTick);
    if (waitMs > 0) return { progress, waitMs };

    progress.pauseMs = null;
    const result = await runState({ ...context, tx, task, progress, now }, pace);
    result.progress.lastTickAt = new Date(await context.clock.now(tx));
    await saveProgress(tx, result.progress);
    return { ...result, waitMs: pace.gapMs(result.progress, result.progress.pauseMs ?? pauseMs) };
  });
}
