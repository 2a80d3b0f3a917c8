import { sql } from "drizzle-orm";
import { bigint, boolean, check, doublePrecision, integer, text } from "drizzle-orm/pg-core";
import { tidemark } from "./namespace";
import { STATS_LEVELS } from "./views";

/** One row: the catalog's version and the system-wide defaults. */
export const settings = tidemark.table(
  "settings",
  {
    singleton: boolean().primaryKey().default(true),
    /** How many migrations have been applied. */
    catalogVersion: integer().notNull(),
    routinesHash: text().notNull(),
    defaultRetentionPeriod: integer().notNull().default(31),
    defaultStatsLevel: text({ enum: STATS_LEVELS }).notNull().default("typical"),
    /** A log is cut into stones of a tenth to a hundredth of this. */
    logSizeTarget: bigint({ mode: "number" }).notNull().default(268_435_456),
    purgeBatchRows: integer().notNull().default(10_000),
    purgePauseMs: integer().notNull().default(100),
    /** How many logs the background purges at once. */
    purgeParallel: integer().notNull().default(1),
    purgeTimeoutMs: integer().notNull().default(10_000),
    /** Purging slows down while a replica is more than this many bytes of WAL behind. */
    maxReplicaLag: bigint({ mode: "number" }).notNull().default(268_435_456),
    /** A log's cap is capRatio times the size of its table, and at least capFloor. */
    capFloor: bigint({ mode: "number" }).notNull().default(1_073_741_824),
    capRatio: doublePrecision().notNull().default(0.5),
    /** The budget for all logs together. NULL derives it from the two above, and -1 sets none. */
    totalCap: bigint({ mode: "number" }),
    /** How many scheduled refreshes run at once, on all servers together. One place is kept for quick ones. */
    refreshParallel: integer().notNull().default(3),
    refreshTimeoutMs: integer().notNull().default(3_600_000),
    /** An unplanned complete refresh that is expected to take this long waits for approval or the window. */
    largeRebuildMs: integer().notNull().default(60_000),
    /** The database is busy when this many of the application's sessions are active, on average. */
    busySessions: integer().notNull().default(2),
    /** The maintenance window opens at these times. NULL: there is none. */
    windowCron: text(),
    windowTimeZone: text().notNull().default("UTC"),
    windowLengthMs: integer().notNull().default(3_600_000),
    schedulerPaused: boolean().notNull().default(false),
  },
  (table) => [
    check("settings_stats_level", sql`${table.defaultStatsLevel} IN ('none', 'typical', 'advanced')`),
    check(
      "settings_scheduler_range",
      sql`${table.refreshParallel} BETWEEN 2 AND 6 AND ${table.refreshTimeoutMs} > 0 AND ${table.largeRebuildMs} >= 0
          AND ${table.busySessions} > 0 AND ${table.windowLengthMs} > 0`,
    ),
    check("settings_one_row", sql`${table.singleton}`),
    check(
      "settings_retention_range",
      sql`${table.defaultRetentionPeriod} = -1 OR ${table.defaultRetentionPeriod} BETWEEN 1 AND 365000`,
    ),
    check(
      "settings_purge_range",
      sql`${table.logSizeTarget} > 0 AND ${table.purgeBatchRows} > 0 AND ${table.purgePauseMs} >= 0`,
    ),
    check(
      "settings_throttle_range",
      sql`${table.purgeParallel} BETWEEN 1 AND 8 AND ${table.purgeTimeoutMs} > 0 AND ${table.maxReplicaLag} > 0`,
    ),
    check(
      "settings_cap_range",
      sql`${table.capFloor} > 0 AND ${table.capRatio} BETWEEN 0 AND 1000 AND (${table.totalCap} > 0 OR ${table.totalCap} = -1)`,
    ),
  ],
);
