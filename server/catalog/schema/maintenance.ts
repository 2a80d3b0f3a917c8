import { sql } from "drizzle-orm";
import { bigint, boolean, doublePrecision, index, integer, primaryKey, text } from "drizzle-orm/pg-core";
import { moment, tidemark } from "./namespace";

const TASK_NAMES = ["log_purge", "statistics_retention", "log_maintenance"] as const;

/** What a round adds up as it goes. For the log tasks, the "views" counted are logs. */
const roundTally = () => ({
  /** The round's first error, unless one that ended the round came later. */
  errorCode: text(),
  errorMessage: text(),
  prepareCostMs: doublePrecision().notNull().default(0),
  purgeCostMs: doublePrecision().notNull().default(0),
  fetchedViews: integer().notNull().default(0),
  /** Those that the round finished, whether or not they had anything to purge. */
  purgedViews: integer().notNull().default(0),
  failedViews: integer().notNull().default(0),
  purgedRows: bigint({ mode: "number" }).notNull().default(0),
});

/** Each task's current round. Any server can carry on from this row. */
export const tasks = tidemark.table("tasks", {
  task: text({ enum: TASK_NAMES }).primaryKey(),
  round: bigint({ mode: "number" }).notNull().default(1),
  /** A task rests in prepare between rounds. */
  state: text({ enum: ["prepare", "purge", "success", "fail"] })
    .notNull()
    .default("prepare"),
  startedAt: moment(),
  lastTickAt: moment(),
  /** What is left of the fetched page of ids; the first is being worked on. */
  queue: integer().array().notNull().default(sql`'{}'`),
  lastFetchedId: integer().notNull().default(0),
  isLastPage: boolean().notNull().default(false),
  /** Steps spent on the first id in the queue. */
  steps: integer().notNull().default(0),
  /** The pause that the last tick's steps asked for; NULL leaves it to the settings. */
  pauseMs: integer(),
  /** Ticks in a row that met a retryable error. */
  retries: integer().notNull().default(0),
  ...roundTally(),
});

/** Round logs. */
export const rounds = tidemark.table(
  "rounds",
  {
    task: text({ enum: TASK_NAMES }).notNull(),
    round: bigint({ mode: "number" }).notNull(),
    status: text({ enum: ["success", "fail"] }).notNull(),
    startedAt: moment().notNull(),
    finishedAt: moment().notNull(),
    /** From start to finish, so it includes the pauses between ticks. */
    costMs: doublePrecision().notNull(),
    ...roundTally(),
  },
  (table) => [primaryKey({ columns: [table.task, table.round] })],
);

const sampleTime = () => ({
  sampledAt: moment().notNull(),
  /** 0 for a single reading. Otherwise the row holds the peaks of this many seconds from sampled_at. */
  spanSeconds: integer().notNull().default(0),
});

// Samples have no foreign keys: checking one would lock the catalog row that a purge step needs.
export const logSamples = tidemark.table(
  "log_samples",
  {
    logId: integer().notNull(),
    ...sampleTime(),
    rowCount: bigint({ mode: "number" }),
    bytes: bigint({ mode: "number" }),
    /** When the log was last purged, if that removed rows. */
    purgedAt: moment(),
  },
  (table) => [
    primaryKey({ columns: [table.logId, table.sampledAt] }),
    index("log_samples_by_time").on(table.sampledAt),
    index("log_samples_by_span").on(table.spanSeconds, table.sampledAt),
  ],
);

export const viewSamples = tidemark.table(
  "view_samples",
  {
    viewId: integer().notNull(),
    ...sampleTime(),
    /** NULL when unknown, as before the first refresh. */
    lagSeconds: doublePrecision(),
    pendingRows: bigint({ mode: "number" }),
    /** An index into STANDINGS, so the peak is the worst. */
    standing: integer(),
  },
  (table) => [
    primaryKey({ columns: [table.viewId, table.sampledAt] }),
    index("view_samples_by_time").on(table.sampledAt),
    index("view_samples_by_span").on(table.spanSeconds, table.sampledAt),
  ],
);
