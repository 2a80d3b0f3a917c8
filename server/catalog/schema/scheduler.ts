import { integer, text, uuid } from "drizzle-orm/pg-core";
import { moment, tidemark } from "./namespace";
import { mviews } from "./views";

export const LOADS = ["idle", "normal", "busy"] as const;

/** A row about a view's next refresh. It lapses once anybody has refreshed the view. */
const untilRefreshed = () => ({
  viewId: integer()
    .primaryKey()
    .references(() => mviews.id, { onDelete: "cascade" }),
  /** The view's last refresh when the row was written. */
  lastRefreshAt: moment(),
});

/** Views that the scheduler leaves alone for a while, after a failure or a cancel. */
export const refreshBackoffs = tidemark.table("refresh_backoffs", {
  ...untilRefreshed(),
  failures: integer().notNull(),
  retryAt: moment().notNull(),
});

/** Errors that will recur until somebody mends the data or the query. They make a view unusable. */
export const refreshFailures = tidemark.table("refresh_failures", {
  ...untilRefreshed(),
  errorCode: text().notNull(),
  message: text().notNull(),
});

/** Large unplanned complete refreshes, which wait for approval or the maintenance window. */
export const rebuildRequests = tidemark.table("rebuild_requests", {
  ...untilRefreshed(),
  reason: text().notNull(),
  approvedAt: moment(),
});

/** Each server's heartbeat. */
export const heartbeats = tidemark.table("heartbeats", {
  id: uuid().primaryKey(),
  host: text().notNull(),
  pid: integer().notNull(),
  startedAt: moment().notNull().defaultNow(),
  seenAt: moment().notNull().defaultNow(),
  /** Set by a clean stop. */
  stoppedAt: moment(),
  /** How that server judged the database. */
  load: text({ enum: LOADS }).notNull(),
});
