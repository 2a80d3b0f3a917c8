import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { type Database, queryRows } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";
import { pauseOf, throttled } from "../throttle/throttled";
import { endRun } from "./end";
import { type PurgeRun, readPurgeRun } from "./read";
import { BUSY, type PurgeStep, renewStatistics, rotateStones } from "./step";

export interface RunOptions {
  /** Aborting cancels the run. */
  signal?: AbortSignal;
  /** Called after every step. */
  onProgress?(run: PurgeRun): void;
  /** How long the log may stay busy before the run fails. Five minutes unless given. */
  patienceMs?: number;
}

interface RunStep {
  status: PurgeStep["status"] | "stopped";
  more: boolean;
}

/** The pause after a step that could do nothing, however short the throttle's is. */
const RETRY_MS = 100;

function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}

async function takeSteps(db: Database, { id, logId, table }: PurgeRun, options: RunOptions): Promise<void> {
  const { signal, onProgress, patienceMs = 300_000 } = options;
  let lastProgress = performance.now();
  // The open stone is closed once, so that its space can be returned; from then on only when it fills.
  let eager = true;
  while (!signal?.aborted) {
    if (eager) {
      // The first call may have had to add the spare that the second moves to.
      eager =
        (await rotateStones(db, logId, true)) === "postponed" &&
        (await rotateStones(db, logId, true)) === "postponed";
    } else await rotateStones(db, logId, false);
    const step =
      (await throttled<RunStep>(db, logId, `SELECT * FROM tidemark.run_step(${BigInt(id)})`)) ?? BUSY;
    onProgress?.(await readPurgeRun(db, id));
    // A log that had no spare may have one now.
    const canCloseNow = eager && step.status === "purged";
    if (!step.more && !canCloseNow) return endRun(db, id, "done");

    if (step.status !== "busy") lastProgress = performance.now();
    else if (performance.now() - lastProgress > patienceMs) {
      throw new TidemarkError(
        "log_busy",
        `The log of ${table} is held by another transaction, such as a view's first refresh.`,
        "Purge again when that has finished.",
      );
    }
    await pause(Math.max(await pauseOf(db, logId), step.status === "busy" ? RETRY_MS : 0), signal);
  }
  await endRun(db, id, "cancelled");
}

async function watch(db: Database, runId: number, { signal, onProgress }: RunOptions): Promise<PurgeRun> {
  for (;;) {
    if (signal?.aborted) await endRun(db, runId, "cancelled");
    const run = await readPurgeRun(db, runId);
    if (run.isOver) return run;
    onProgress?.(run);
    await pause(RETRY_MS, signal);
  }
}

/**
 * Takes a run to its end, pausing between steps, and returns it. A failure is recorded in the run and
 * rethrown. If somebody else is already running it, this only waits for them.
 */
export async function runPurge(db: Database, runId: number, options: RunOptions = {}): Promise<PurgeRun> {
  const claim = sql`UPDATE tidemark.purge_runs SET status = 'running', heartbeat_at = clock_timestamp()
                    WHERE id = ${runId}::bigint AND status = 'queued' RETURNING id`;
  const claimed = await db.transaction((tx) => queryRows(tx, claim), { isolationLevel: "read committed" });
  if (claimed.length === 0) return watch(db, runId, options);
  try {
    await takeSteps(db, await readPurgeRun(db, runId), options);
  } catch (error) {
    // If the database is out of reach, the missing heartbeat says so instead.
    await endRun(db, runId, "failed", describeError(error)).catch(() => undefined);
    throw error;
  }
  const run = await readPurgeRun(db, runId);
  if (run.purgedRows > 0) await renewStatistics(db, run.logId);
  return run;
}
