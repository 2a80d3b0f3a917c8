import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  doublePrecision,
  index,
  integer,
  primaryKey,
  smallint,
  text,
} from "drizzle-orm/pg-core";
import { logPosition, moment, tidemark, xid8 } from "./namespace";
import { LOG_KINDS, mviews } from "./views";

/**
 * One log per base table; its rows are in tidemark.log_<id>. No OID is stored, since OIDs are reused:
 * tidemark.log_base_table() follows a dependency instead.
 */
export const mlogs = tidemark.table("mlogs", {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  /** The table's name at creation, which identifies the log once the table is gone. */
  createdName: text().notNull(),
  kind: text({ enum: LOG_KINDS }).notNull().default("commit-scn"),
  /** A timestamp log's latest stamp. */
  lastStamp: moment(),
  /** tidemark.log_origin() where the log's transaction ids were assigned. */
  origin: text(),
  /** The column names written into the capture function. */
  capturedNames: text().array(),
  /** Rows consumed at this position may be gone. */
  purgedPosition: logPosition(),
  lastPurgeScn: bigint({ mode: "number" }),
  lastPurgeDate: moment(),
  /** Milliseconds. */
  lastPurgeTime: doublePrecision(),
  lastPurgeRows: bigint({ mode: "number" }),
  lastPurgeTraceId: text(),
  /** A purge that a schedule or a size threshold started has yet to reach the watermark. */
  isPurging: boolean().notNull().default(false),
  /** When the last such purge reached it. */
  caughtUpAt: moment(),
  /** How many times the throttle has halved the batch and doubled the pause, as of slowedAt. */
  slowdown: smallint().notNull().default(0),
  slowedAt: moment(),
  /** When the log maintenance task first found something to clean. */
  untidySince: moment(),
  createdAt: moment().notNull().defaultNow(),
});

export const mlogReaders = tidemark.table(
  "mlog_readers",
  {
    viewId: integer()
      .notNull()
      .references(() => mviews.id, { onDelete: "cascade" }),
    logId: integer()
      .notNull()
      .references(() => mlogs.id, { onDelete: "cascade" }),
    /** The log's columns that the view reads. */
    columns: text().array().notNull().default(sql`'{}'`),
    /** A fast refresh reads the table itself too, so the table's statistics matter to it. */
    isSearched: boolean().notNull().default(false),
  },
  (table) => [
    primaryKey({ columns: [table.viewId, table.logId] }),
    index("mlog_readers_by_log").on(table.logId),
  ],
);

/** A log's partitions, tidemark.log_<id>_stone_<number>. Sequence tidemark.log_<id>_open names the open one. */
export const stones = tidemark.table(
  "stones",
  {
    logId: integer()
      .notNull()
      .references(() => mlogs.id, { onDelete: "cascade" }),
    number: smallint().notNull(),
    /** Every row in a sealed stone has a lower transaction id. NULL while the stone may still gain rows. */
    sealedBelow: xid8(),
    sealedAt: moment(),
    /** How many rows a sealed stone holds, once tidemark.count_sealed() has counted them. */
    rowCount: bigint({ mode: "number" }),
    /** When writers were last sent to the stone. */
    openedAt: moment().notNull().defaultNow(),
    /** When a purge first found the stone consumed but had to leave it to a lock or an old snapshot. */
    waitingSince: moment(),
    /** The transaction that added or emptied the stone. Writers may be sent there once it has committed. */
    readyXid: xid8().notNull().default(sql`pg_current_xact_id()`),
  },
  (table) => [primaryKey({ columns: [table.logId, table.number] })],
);

/**
 * Each time that a log's capture was stopped. A stop only inserts, and there is no foreign key, so that it waits
 * for no row that a refresh or purge holds.
 */
export const captureStops = tidemark.table(
  "capture_stops",
  {
    id: integer().primaryKey().generatedAlwaysAsIdentity(),
    logId: integer().notNull(),
    stoppedAt: moment().notNull().defaultNow(),
    stoppedBy: text().notNull(),
    /** A resumed log is settled once the transactions that may have written unlogged have ended. */
    phase: text({ enum: ["stopped", "resumed", "settled"] })
      .notNull()
      .default("stopped"),
    /** The transaction that resumed or settled it. */
    phaseXid: xid8(),
    stragglers: text().array(),
  },
  (table) => [index("capture_stops_by_log").on(table.logId, table.id)],
);
