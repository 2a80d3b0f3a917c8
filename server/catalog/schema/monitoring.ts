import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  doublePrecision,
  index,
  integer,
  interval,
  jsonb,
  text,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import { ALERT_KINDS } from "../../monitoring/alerts/kinds";
import { moment, tidemark } from "./namespace";
import { mviews } from "./views";

export const VERIFY_OUTCOMES = ["equal", "different", "skipped", "failed"] as const;

/** The views that are verified on a schedule, each with its last attempt. */
export const verifySchedules = tidemark.table("verify_schedules", {
  viewId: integer()
    .primaryKey()
    .references(() => mviews.id, { onDelete: "cascade" }),
  every: interval().notNull(),
  attemptedAt: moment(),
  durationMs: doublePrecision(),
  outcome: text({ enum: VERIFY_OUTCOMES }),
  detail: text(),
  lastEqualAt: moment(),
  /** Only a later comparison clears it; an attempt that was skipped or failed proves nothing. */
  differsSince: moment(),
});

const webhookKeys = () => text().array().notNull().default(sql`'{}'`);

/** One row from when a condition is first seen until it has been resolved, and then for history. */
export const alerts = tidemark.table(
  "alerts",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    kind: text({ enum: ALERT_KINDS }).notNull(),
    /** A view, table or task; empty for the database as a whole. */
    subject: text().notNull(),
    message: text().notNull(),
    since: moment().notNull(),
    /** NULL until the condition has lasted long enough. */
    firedAt: moment(),
    clearSince: moment(),
    resolvedAt: moment(),
    /** It ended during a mute, so only those who heard that it began need to hear of it. */
    endedMuted: boolean().notNull().default(false),
    toldFiring: webhookKeys(),
    toldResolved: webhookKeys(),
  },
  (table) => [
    uniqueIndex("alerts_open").on(table.kind, table.subject).where(sql`${table.resolvedAt} IS NULL`),
    index("alerts_by_subject").on(table.kind, table.subject, table.resolvedAt),
  ],
);

/** NULL matches every kind, or every subject. */
export const alertMutes = tidemark.table("alert_mutes", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  kind: text({ enum: ALERT_KINDS }),
  subject: text(),
  until: moment().notNull(),
  actor: text().notNull(),
  reason: text(),
});

/** How delivery to each receiver stands. A webhook's URL is a secret, so its key is a hash of it. */
export const alertWebhooks = tidemark.table("alert_webhooks", {
  key: text().primaryKey(),
  firstSeenAt: moment().notNull(),
  lastSeenAt: moment().notNull(),
  lastSentAt: moment(),
  nextSendAt: moment(),
  failures: integer().notNull().default(0),
  lastError: text(),
});

/** One row: the last check for alerts. */
export const alertChecks = tidemark.table("alert_checks", {
  singleton: boolean().primaryKey().default(true),
  checkedAt: moment().notNull(),
  nextAt: moment().notNull(),
  /** The server that makes the checks, and that will speak for the others if the database is lost. */
  watcher: text().notNull(),
  /** The count of views in each state, kept for /metrics because finding the states is slow. */
  viewStates: jsonb().notNull(),
});
