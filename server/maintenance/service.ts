import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import type { Database } from "../database/connect";
import { type Clock, databaseClock } from "./clock";
import { ProblemLog } from "./problem-log";
import { refresherJob } from "./refresher/job";
import { repeat } from "./repeat";
import { roundsJob } from "./rounds/job";
import { samplerJob } from "./samples/job";
import { SERIES } from "./samples/series";
import { logMaintenance } from "./tasks/log-maintenance";
import { logPurge } from "./tasks/log-purge";
import { statisticsRetention } from "./tasks/statistics-retention";
import { capJob } from "./urgent/cap-job";
import { promptPurgeJob } from "./urgent/prompt-purge-job";

export interface MaintenanceOptions {
  logger: Logger;
  /** From the end of one log purge round to the start of the next. Default: a minute. */
  logPurgeIntervalMs?: number;
  /** The same for statistics retention rounds. Default: an hour. */
  statisticsIntervalMs?: number;
  /** The same for log maintenance rounds. Default: 10 minutes. */
  logMaintenanceIntervalMs?: number;
  /** Between samples of log size and view lag. Default: 10 seconds. */
  sampleIntervalMs?: number;
  /** Between looks for views that are near their target lag, and for logs to purge at once. Default: a second. */
  refreshIntervalMs?: number;
  /** Between checks of the size caps. Default: 15 seconds. */
  capIntervalMs?: number;
  clock?: Clock;
}

export interface Maintenance {
  /** Cancels a refresh under way and leaves a round where it is, for the next server. */
  stop(): Promise<void>;
}

/** A database that does not answer must not hold up a shutdown. What is unfinished rolls back. */
const STOP_GRACE_MS = 2000;

/** Starts the task rounds, the sampler, the refresher and the size caps. Any number of servers may do so at once. */
export function startMaintenance(db: Database, options: MaintenanceOptions): Maintenance {
  const {
    logPurgeIntervalMs = 60_000,
    statisticsIntervalMs = 3_600_000,
    logMaintenanceIntervalMs = 600_000,
    sampleIntervalMs = 10_000,
    refreshIntervalMs = 1000,
    capIntervalMs = 15_000,
    clock = databaseClock,
  } = options;
  const stopping = new AbortController();
  const context = { db, clock, signal: stopping.signal };
  const problems = new ProblemLog(options.logger);
  const jobs = [
    roundsJob(context, problems, logPurge, logPurgeIntervalMs),
    roundsJob(context, problems, statisticsRetention, statisticsIntervalMs),
    roundsJob(context, problems, logMaintenance, logMaintenanceIntervalMs),
    ...SERIES.map((series) => samplerJob(context, series, sampleIntervalMs)),
    refresherJob(context, problems, refreshIntervalMs),
    promptPurgeJob(context, problems, refreshIntervalMs),
    capJob(context, problems, capIntervalMs),
  ];
  const ended = Promise.all(jobs.map((job) => repeat(context, problems, job)));
  return {
    async stop() {
      stopping.abort();
      await Promise.race([ended, setTimeout(STOP_GRACE_MS, undefined, { ref: false })]);
    },
  };
}
