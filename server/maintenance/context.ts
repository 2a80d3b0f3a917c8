import { type SQL, sql } from "drizzle-orm";
import type { Database } from "../database/connect";
import type { Clock } from "./clock";

/** What every piece of background work is given. */
export interface Context {
  db: Database;
  clock: Clock;
  /** Aborts when the server stops. */
  signal?: AbortSignal;
}

/** A clock reading as a timestamptz. */
export function sqlTime(ms: number): SQL {
  return sql`${new Date(ms).toISOString()}::timestamptz`;
}
