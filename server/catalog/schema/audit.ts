import { bigint, text } from "drizzle-orm/pg-core";
import { moment, tidemark } from "./namespace";

/** The latest decisions that cost a view its position, changed a policy or removed something. */
export const audit = tidemark.table("audit", {
  id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
  at: moment().notNull(),
  actor: text().notNull(),
  action: text().notNull(),
  /** A name rather than an id, so that the entry outlives what it is about. */
  subject: text(),
  detail: text(),
});
