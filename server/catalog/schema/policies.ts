import { sql } from "drizzle-orm";
import { bigint, boolean, check, index, integer, interval, text } from "drizzle-orm/pg-core";
import { mlogs } from "./logs";
import { logPosition, moment, tidemark } from "./namespace";

/** What a DBA said about a log. NULL, or no row, leaves a setting to tidemark.policy_of(). */
export const logPolicies = tidemark.table(
  "log_policies",
  {
    logId: integer()
      .primaryKey()
      .references(() => mlogs.id, { onDelete: "cascade" }),
    purgeWhen: text({ enum: ["schedule", "refresh", "size", "manual"] }),
    /** A schedule's purges are this far apart, counted from purgeFrom. Without it, every round purges. */
    purgeEvery: interval(),
    purgeFrom: moment(),
    purgeAbove: bigint({ mode: "number" }),
    minRetention: interval(),
    batchRows: integer(),
    pauseMs: integer(),
    reclaim: text({ enum: ["truncate", "delete"] }),
    sizeTarget: bigint({ mode: "number" }),
    /** -1 exempts the log from its own cap and from the total budget. */
    sizeCap: bigint({ mode: "number" }),
    changedAt: moment().notNull().defaultNow(),
  },
  (table) => [
    check("log_policies_when", sql`${table.purgeWhen} IN ('schedule', 'refresh', 'size', 'manual')`),
    check("log_policies_reclaim", sql`${table.reclaim} IN ('truncate', 'delete')`),
    check(
      "log_policies_every",
      sql`${table.purgeEvery} BETWEEN '1 minute' AND '3650 days' AND date_trunc('month', ${table.purgeEvery}) = '0'`,
    ),
    check("log_policies_from", sql`isfinite(${table.purgeFrom})`),
    check("log_policies_retention", sql`${table.minRetention} BETWEEN '0' AND '3650 days'`),
    check("log_policies_throttle", sql`${table.batchRows} > 0 AND ${table.pauseMs} BETWEEN 0 AND 60000`),
    check(
      "log_policies_sizes",
      sql`${table.purgeAbove} > 0 AND ${table.sizeTarget} > 0 AND (${table.sizeCap} > 0 OR ${table.sizeCap} = -1)`,
    ),
  ],
);

/** Positions noted for a log with a minimum retention. Every row that one has consumed is older than it. */
export const retentionMarks = tidemark.table(
  "retention_marks",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    logId: integer()
      .notNull()
      .references(() => mlogs.id, { onDelete: "cascade" }),
    position: logPosition().notNull(),
  },
  (table) => [index("retention_marks_by_log").on(table.logId)],
);

/** Logs that the last check found near or over a cap. No foreign key: it would wait for a purge step. */
export const capAlerts = tidemark.table("cap_alerts", {
  logId: integer().primaryKey(),
  isOver: boolean().notNull(),
  /** The figures are those of all logs together, of which this one has at least its share. */
  isTotal: boolean().notNull(),
  bytes: bigint({ mode: "number" }).notNull(),
  cap: bigint({ mode: "number" }).notNull(),
  /** The view whose refresh would free a good part of the log. */
  laggardId: integer(),
  since: moment().notNull().defaultNow(),
  checkedAt: moment().notNull().defaultNow(),
});
