import { sql } from "drizzle-orm";
import { bigint, boolean, check, integer, text } from "drizzle-orm/pg-core";
import { tidemark } from "./namespace";

/** One row: the catalog's version and the system-wide defaults. */
export const settings = tidemark.table(
  "settings",
  {
    singleton: boolean().primaryKey().default(true),
    /** How many migrations have been applied. */
    catalogVersion: integer().notNull(),
    routinesHash: text().notNull(),
    defaultRetentionPeriod: integer().notNull().default(31),
    /** A log is cut into stones of a tenth to a hundredth of this. */
    logSizeTarget: bigint({ mode: "number" }).notNull().default(268_435_456),
    purgeBatchRows: integer().notNull().default(10_000),
    purgePauseMs: integer().notNull().default(100),
  },
  (table) => [
    check("settings_one_row", sql`${table.singleton}`),
    check(
      "settings_retention_range",
      sql`${table.defaultRetentionPeriod} = -1 OR ${table.defaultRetentionPeriod} BETWEEN 1 AND 365000`,
    ),
    check(
      "settings_purge_range",
      sql`${table.logSizeTarget} > 0 AND ${table.purgeBatchRows} > 0 AND ${table.purgePauseMs} >= 0`,
    ),
  ],
);
