import { bigint, index, text } from "drizzle-orm/pg-core";
import { moment, tidemark } from "./namespace";

export const AUDIT_SOURCES = ["dashboard", "cli", "api", "sql", "server"] as const;

/** Who changed what. tidemark.write_audit() adds to it, and tidemark.trim_audit() bounds it. */
export const audit = tidemark.table(
  "audit",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    at: moment().notNull(),
    actor: text().notNull(),
    source: text({ enum: AUDIT_SOURCES }).notNull(),
    action: text().notNull(),
    /** A name rather than an id, so that the entry outlives what it is about. */
    subject: text(),
    detail: text(),
  },
  (table) => [
    index("audit_by_kind").on(table.action, table.source, table.id),
    index("audit_by_time").on(table.at),
  ],
);
