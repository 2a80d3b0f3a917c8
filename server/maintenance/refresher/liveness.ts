import { sql } from "drizzle-orm";
import type { LOADS } from "../../catalog/schema/scheduler";
import { type Executor, queryRow } from "../../database/connect";

export interface SchedulerStatus {
  isAlive: boolean;
  /** For all views at once. */
  isPaused: boolean;
  /** The latest heartbeat; null if no scheduler has ever run. */
  lastSeenAt: string | null;
  /** Those that are alive. */
  servers: { host: string; pid: number; startedAt: string; load: (typeof LOADS)[number] }[];
}

export function readScheduler(db: Executor): Promise<SchedulerStatus> {
  return queryRow(
    db,
    sql`SELECT coalesce(bool_or(is_alive), false) AS "isAlive", max(seen_at) AS "lastSeenAt",
               (SELECT scheduler_paused FROM tidemark.settings) AS "isPaused",
               coalesce(json_agg(json_build_object('host', host, 'pid', pid, 'startedAt', started_at, 'load', load)
                                 ORDER BY started_at) FILTER (WHERE is_alive), '[]') AS servers
        FROM tidemark.schedulers`,
  );
}

/** What to tell somebody who expects views to be refreshed; null if they will be. */
export function schedulerWarning({ isAlive, isPaused, lastSeenAt }: SchedulerStatus): string | null {
  const effect = "so views are refreshed only on demand";
  if (!isAlive) {
    const since = lastSeenAt ? ` (the last was seen at ${lastSeenAt})` : "";
    return `No scheduler is running${since}, ${effect}. Start one with \`tidemark serve\`.`;
  }
  return isPaused
    ? `The scheduler is paused, ${effect}. Resume it with \`tidemark scheduler --resume\`.`
    : null;
}
