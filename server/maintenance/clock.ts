import { setTimeout } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../database/connect";

export interface Clock {
  /** Milliseconds since the epoch, with a fraction. */
  now(db: Executor): Promise<number>;
  /** Ends early, without an error, when the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

/** Servers take the time from the database, so they agree on what is due and what has expired. */
export const databaseClock: Clock = {
  async now(db) {
    const query = sql`SELECT extract(epoch FROM clock_timestamp()) * 1000 AS ms`;
    return (await queryRow<{ ms: number }>(db, query)).ms;
  },
  sleep: (ms, signal) => setTimeout(ms, undefined, { signal }).catch(() => {}),
};
