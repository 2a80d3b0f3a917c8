import pRetry from "p-retry";
import { writeAudit } from "../../audit/write";
import { requireCatalog } from "../../catalog/status";
import type { Database } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";
import { enforceCaps } from "../../logs/cap/enforce";
import { type Clock, databaseClock } from "../clock";
import type { Context } from "../context";
import { exclusively } from "../exclusively";
import { retryCause } from "../retry-rules";
import { logMaintenance } from "../tasks/log-maintenance";
import { logPurge } from "../tasks/log-purge";
import { statisticsRetention } from "../tasks/statistics-retention";
import { type RoundLog, readRoundLog } from "./round-log";
import type { Task } from "./task";
import { type Pace, type TickResult, tick } from "./tick";

export type { RoundLog };

/** Enough to get past two subjects that are given up, and few enough for somebody who is waiting. */
const MAX_RETRIES = 12;
const RETRY_PAUSE_MS = 200;
const WAIT_FOR_TURN_MS = 15_000;

/** Ticks, sharing the task with any server that is working on it. */
function tickInTurn(context: Context, task: Task, pace: Pace): Promise<TickResult> {
  const attempt = async (): Promise<TickResult> => {
    const result = await tick(context, task, pace);
    if (result) return result;
    throw new TidemarkError(
      "task_busy",
      `Another server is busy with the ${task.name} task.`,
      "Try again in a minute.",
    );
  };
  return pRetry(attempt, {
    retries: Infinity,
    maxRetryTime: WAIT_FOR_TURN_MS,
    minTimeout: 20,
    maxTimeout: 250,
    randomize: true,
    shouldRetry: ({ error }) => retryCause(describeError(error).code) === "contention",
  });
}

async function runRound(context: Context, task: Task): Promise<RoundLog> {
  let round: number | undefined;
  const pace: Pace = {
    maxRetries: MAX_RETRIES,
    gapMs(progress, purgePauseMs) {
      // A round under way may be past the view that the caller has just changed, so a whole one follows it.
      round ??= progress.state === "prepare" ? progress.round : progress.round + 1;
      if (progress.round > round) return Infinity;
      if (progress.retries > 0) return RETRY_PAUSE_MS;
      return progress.purgedRows > 0 ? purgePauseMs : 0;
    },
  };
  for (;;) {
    const { waitMs } = await tickInTurn(context, task, pace);
    const log = round && (await readRoundLog(context.db, task.name, round));
    if (log) return log;
    await context.clock.sleep(waitMs);
  }
}

/** Runs one whole round of every task now, whatever is due. A round that fails is returned, not thrown. */
export async function runRoundsOnce(db: Database, clock: Clock = databaseClock): Promise<RoundLog[]> {
  await requireCatalog(db);
  await db.transaction((tx) => writeAudit(tx, "maintain", null, "one round of every task"));
  // First, so that the purge takes what a release lets go.
  await exclusively(db, "size caps", enforceCaps);
  const logs: RoundLog[] = [];
  for (const task of [logPurge, statisticsRetention, logMaintenance])
    logs.push(await runRound({ db, clock }, task));
  return logs;
}
