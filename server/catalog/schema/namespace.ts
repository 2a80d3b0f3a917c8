import { customType, pgSchema, timestamp } from "drizzle-orm/pg-core";

export const tidemark = pgSchema("tidemark");

const opaque = (name: string) => customType<{ data: string }>({ dataType: () => name });

export const regclass = opaque("regclass");
export const xid8 = opaque("xid8");
/** A point in the stream of commits. Only SQL reads inside one; see drizzle/0001_position.sql. */
export const logPosition = opaque("log_position");

export const moment = () => timestamp({ withTimezone: true, mode: "date" });
