import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  check,
  doublePrecision,
  index,
  integer,
  interval,
  jsonb,
  primaryKey,
  text,
  uuid,
} from "drizzle-orm/pg-core";
import { logPosition, moment, regclass, tidemark, xid8 } from "./namespace";

export const LOG_KINDS = ["commit-scn", "timestamp"] as const;
export const VIEW_KINDS = ["maintained", "native", "adopted"] as const;
export const STATS_LEVELS = ["none", "typical", "advanced"] as const;

/** What a DBA said about a view, and what the compiler made of it. */
export const mviews = tidemark.table(
  "mviews",
  {
    id: integer().primaryKey().generatedAlwaysAsIdentity(),
    /** What users read. An OID may be reused, so trust it only with tidemark.view_is_intact(). */
    relation: regclass().notNull(),
    /** The name when it was last looked at, which identifies the view once its relation is gone. */
    createdName: text().notNull(),
    /**
     * A native or adopted view is a materialized view of PostgreSQL's, with no plan, storage or log of its
     * own. An adopted one reads the maintained real-time view `sourceId`.
     */
    kind: text({ enum: VIEW_KINDS }).notNull().default("maintained"),
    sourceId: integer(),
    /** What the materialized view that it replaced had and a plain view cannot have, kept for `eject`. */
    nativeTraits: jsonb(),
    query: text().notNull(),
    /** Column names that were given beside the query. */
    columnNames: text().array().notNull().default(sql`'{}'`),
    /** What the relations in its query were called when it was saved. */
    inputNames: text().array(),
    /** Its first fill, or its swap with the view `replacesId`, is still to come. See tidemark.unfinished_builds(). */
    isUnfinished: boolean().notNull().default(false),
    replacesId: integer(),
    refreshMethod: text({ enum: ["fast", "force", "complete"] }).notNull(),
    /** Reading it gives the current answer: its stored rows, corrected by what its logs hold. */
    realTime: boolean().notNull().default(false),
    holdsLogs: boolean().notNull().generatedAlwaysAs(sql`refresh_method <> 'complete' OR real_time`),
    /** The kind of log that was asked for. NULL shares whichever a table has, and gives it the default. */
    logKind: text({ enum: LOG_KINDS }),
    /** With neither this nor `cron`, the view is refreshed on demand only. */
    targetLag: interval(),
    cron: text(),
    /** The zone in which `cron` is read. */
    timeZone: text(),
    /** When `cron` next asks for a refresh. It stays in the past until that refresh has happened. */
    nextRunAt: moment(),
    paused: boolean().notNull().default(false),
    /** Days of refresh history: NULL inherits the default, -1 keeps it for ever. */
    retentionPeriod: integer(),
    /** How much a refresh records; NULL inherits the default. */
    statsLevel: text({ enum: STATS_LEVELS }),
    /** Session settings under which the query is always evaluated. */
    pinnedSettings: jsonb().$type<Record<string, string>>().notNull().default({}),
    /** Why the view has no fast plan; NULL when it has one. */
    completeOnlyReason: text(),
    /** tidemark.view_shape() when the plan was compiled. */
    compiledShape: text(),
    /** The routines_hash of the build that compiled the plan. NULL while there is none. */
    compiledBy: text(),
    /** How many logs the plan reads. With fewer rows in mlog_readers, one is purged without regard to it. */
    logsRead: integer().notNull().default(0),
    /** The query reads the clock or a native materialized view, so it can change with no log row. */
    changesUnlogged: boolean().notNull().default(false),
    /** The query's own ORDER BY, over the columns of the view's storage. */
    orderBy: text(),
    createdAt: moment().notNull().defaultNow(),
  },
  (table) => [
    index("mviews_relation").on(table.relation),
    index("mviews_created_name").on(table.createdName),
    index("mviews_source").on(table.sourceId),
    index("mviews_unfinished").on(table.id).where(sql`${table.isUnfinished}`),
    check("mviews_stats_level", sql`${table.statsLevel} IN ('none', 'typical', 'advanced')`),
    check("mviews_log_kind", sql`${table.logKind} IN ('commit-scn', 'timestamp')`),
    check("mviews_one_schedule", sql`${table.targetLag} IS NULL OR ${table.cron} IS NULL`),
    check("mviews_method", sql`${table.refreshMethod} IN ('fast', 'force', 'complete')`),
    check(
      "mviews_retention_range",
      sql`${table.retentionPeriod} = -1 OR ${table.retentionPeriod} BETWEEN 1 AND 365000`,
    ),
  ],
);

/** How far a view has read. Apart from mviews, because a refresh holds this row and settings stay editable. */
export const mviewStates = tidemark.table("mview_states", {
  viewId: integer()
    .primaryKey()
    .references(() => mviews.id, { onDelete: "cascade" }),
  /** NULL before the first refresh, and after a release. */
  position: logPosition(),
  /** The moment of root-table data that the view reflects; behind `position` only for views on views. */
  syncPosition: logPosition(),
  isSynced: boolean().notNull().default(false),
  lastRefreshAt: moment(),
  /** Who took its position away and why, until its next refresh. */
  releasedBecause: text(),
  /** The error for which its last complete refresh could not fill the fast plan's stores. */
  planError: text(),
  /** What tidemark.inspect_view() saw at the last refresh; NULL if a fast refresh cannot follow it. */
  fingerprint: jsonb(),
  /** tidemark.describe_fittings() when the view was last looked at. */
  fittings: jsonb(),
  /** Recent timings, from which FORCE chooses its method. */
  completeMs: doublePrecision(),
  fastMs: doublePrecision().notNull().default(0),
  fastRows: doublePrecision().notNull().default(0),
  /** How long its last refresh took, whatever the statistics level. */
  lastMs: doublePrecision(),
  /** Scans of its storage by its own refreshes. The rest of what PostgreSQL counts are readers'. */
  ownScans: bigint({ mode: "number" }).notNull().default(0),
});

export const refreshStats = tidemark.table(
  "refresh_stats",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    viewId: integer()
      .notNull()
      .references(() => mviews.id, { onDelete: "cascade" }),
    startedAt: moment().notNull().defaultNow(),
    method: text({ enum: ["fast", "complete"] }).notNull(),
    /** Why the refresh was complete, or why it failed. */
    reason: text(),
    success: boolean().notNull().default(true),
    errorCode: text(),
    refreshScn: bigint({ mode: "number" }),
    durationMs: doublePrecision(),
    /** Log rows that were pending. */
    logRows: bigint({ mode: "number" }),
    /** Rows added to and removed from the result; a changed row counts in both. */
    rowsAdded: bigint({ mode: "number" }),
    rowsRemoved: bigint({ mode: "number" }),
    /** The view's SCN before the refresh. */
    previousScn: bigint({ mode: "number" }),
    /** Inside the record, so that they go with it. tidemark.refresh_changes and refresh_statements unfold them. */
    changes: jsonb(),
    statements: jsonb(),
  },
  (table) => [index("refresh_stats_by_view").on(table.viewId, table.startedAt)],
);

/** One row, which real-time views pass to the functions that return their pending changes. Grant it to nobody. */
export const readKey = tidemark.table("read_key", { key: uuid().primaryKey().defaultRandom() });

/** How old the changes were that a refresh wrote into a view that others read. See tidemark.pass_on(). */
export const passedChanges = tidemark.table(
  "passed_changes",
  {
    viewId: integer()
      .notNull()
      .references(() => mviews.id, { onDelete: "cascade" }),
    /** As in that refresh's log rows. */
    xid: xid8().notNull(),
    seq: bigint({ mode: "number" }).notNull(),
    madeAt: moment().notNull(),
  },
  (table) => [primaryKey({ columns: [table.viewId, table.seq] })],
);
