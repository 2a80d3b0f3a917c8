import { setTimeout } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import type { OnProgress } from "../build/progress";

/** A forgotten session would otherwise keep a migration waiting, and the successor its logs, for ever. */
const PATIENCE_MINUTES = 15;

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
  const startedAt = Date.now();
  let older = await openSnapshots(tx);
  while (older.length > 0) {
    await setTimeout(Math.min(50 + (Date.now() - startedAt) / 20, 500), undefined, { signal });
    const open = new Set((await openSnapshots(tx)).map(({ key }) => key));
    older = older.filter(({ key }) => open.has(key));
    const sessions = older.map(({ pid }) => pid);
    if (sessions.length === 0) return;
    onProgress?.({ stage: "waiting for older snapshots", sessions });
    if (Date.now() - startedAt > PATIENCE_MINUTES * 60_000) {
      throw new TidemarkError(
        "older_snapshot",
        `After ${PATIENCE_MINUTES} minutes a transaction is still open that would see the new view empty (pid ${sessions.join(", ")}).`,
        "Nothing was changed. Let it finish, or end it with pg_terminate_backend(), and run the command again.",
      );
    }
  }
}
