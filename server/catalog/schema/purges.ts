import { sql } from "drizzle-orm";
import { bigint, boolean, check, integer, text } from "drizzle-orm/pg-core";
import { logPosition, moment, tidemark } from "./namespace";

/** Manual purges, so that any server can show or cancel one. A run outlives its log. */
export const purgeRuns = tidemark.table(
  "purge_runs",
  {
    id: integer().primaryKey().generatedAlwaysAsIdentity(),
    logId: integer().notNull(),
    tableName: text().notNull(),
    /** Chosen by the caller; repeating it finds the run instead of starting another. */
    requestId: text().unique("purge_runs_request"),
    traceId: text().notNull().default(sql`gen_random_uuid()`),
    /** The watermark that was confirmed. */
    ceiling: logPosition().notNull(),
    status: text({ enum: ["queued", "running", "done", "cancelled", "failed"] })
      .notNull()
      .default("queued"),
    expectedRows: bigint({ mode: "number" }).notNull(),
    purgedRows: bigint({ mode: "number" }).notNull().default(0),
    /** Whether purgedRows includes a stone that was too large to count. */
    isEstimate: boolean().notNull().default(false),
    freedBytes: bigint({ mode: "number" }).notNull().default(0),
    errorCode: text(),
    errorMessage: text(),
    errorHint: text(),
    startedAt: moment().notNull().defaultNow(),
    heartbeatAt: moment().notNull().defaultNow(),
    finishedAt: moment(),
  },
  (table) => [
    check("purge_runs_status", sql`${table.status} IN ('queued', 'running', 'done', 'cancelled', 'failed')`),
  ],
);
