import { setTimeout } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import type { OnProgress } from "../build/progress";

async function openSnapshots(tx: Executor): Promise<{ pid: number; key: string }[]> {
  await tx.execute(sql`SELECT pg_stat_clear_snapshot()`);
  return queryRows(
    tx,
    sql`SELECT DISTINCT pid, concat(l.virtualtransaction, ' ', a.backend_xmin) AS key
        FROM pg_stat_activity a JOIN pg_locks l USING (pid)
        WHERE a.datname = current_database() AND a.backend_xmin IS NOT NULL AND a.usesysid IS NOT NULL AND pid <> pg_backend_pid()
          AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)`,
  );
}

/** Storage that was just filled is empty to a snapshot from before, so wait as CREATE INDEX CONCURRENTLY does. */
export async function outwaitSnapshots(
  tx: Executor,
  onProgress?: OnProgress,
  signal?: AbortSignal,
): Promise<void> {
  let older = await openSnapshots(tx);
  while (older.length > 0) {
    await setTimeout(50, undefined, { signal });
    const open = new Set((await openSnapshots(tx)).map(({ key }) => key));
    older = older.filter(({ key }) => open.has(key));
    if (older.length > 0)
      onProgress?.({ stage: "waiting for older snapshots", sessions: older.map(({ pid }) => pid) });
  }
}
