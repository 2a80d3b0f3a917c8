import { sql } from "drizzle-orm";
import { LOCK_FAILURES, setupTransaction } from "../../catalog/setup-transaction";
import { type Executor, queryRows } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";
import { recompile } from "../recompile";
import { callRefresh } from "../refresh";
import { type Succession, takeName } from "./take-name";

export interface Swapped {
  /** The Tidemark views that read it. */
  readers: string[];
  /** The predecessor's logs, still untrimmed: that locks their tables, for which readers should not wait. */
  logIds: number[];
}

/** Whether anything was logged since the successor was filled. Readers must not go back in time at the swap. */
export async function isBehind(tx: Executor, { newId }: Succession): Promise<boolean> {
  const stale = await queryRows(
    tx,
    sql`SELECT FROM tidemark.view_backlog(${newId}::int) WHERE state = 'stale'`,
  );
  return stale.length > 0;
}

export async function moveHistory(tx: Executor, { oldId, newId }: Succession): Promise<void> {
  await tx.execute(sql`UPDATE tidemark.refresh_stats SET view_id = ${newId} WHERE view_id = ${oldId}`);
  await tx.execute(sql`
    UPDATE tidemark.view_samples old SET view_id = ${newId} WHERE view_id = ${oldId}
      AND NOT EXISTS (SELECT FROM tidemark.view_samples WHERE view_id = ${newId} AND sampled_at = old.sampled_at)`);
}

async function moveSettings(tx: Executor, { name, oldId, newId }: Succession): Promise<void> {
  await tx.execute(sql`
    UPDATE tidemark.mviews new
    SET (target_lag, cron, time_zone, next_run_at, paused, retention_period, stats_level, created_at) =
        (old.target_lag, old.cron, old.time_zone, old.next_run_at, old.paused, old.retention_period, old.stats_level, old.created_at),
        native_traits = old.native_traits, relation = ${name}::text::regclass, created_name = ${name}, replaces_id = NULL, is_unfinished = false
    FROM tidemark.mviews old WHERE new.id = ${newId} AND old.id = ${oldId}`);
  await tx.execute(sql`UPDATE tidemark.mviews SET source_id = ${newId} WHERE source_id = ${oldId}`);
  await tx.execute(
    sql`UPDATE tidemark.verify_schedules SET view_id = ${newId}, differs_since = NULL WHERE view_id = ${oldId}`,
  );
}

async function lockUnchanged(tx: Executor, { name, oldId }: Succession): Promise<void> {
  await tx.execute(sql`SELECT tidemark.lock_out_refreshes(ARRAY[${oldId}::int])`);
  const unchanged = await queryRows(
    tx,
    sql`SELECT FROM tidemark.mviews WHERE id = ${oldId} AND tidemark.view_name(id) = ${name} FOR UPDATE`,
  );
  if (unchanged.length > 0) return;
  throw new TidemarkError(
    "changed_meanwhile",
    `${name} was renamed, replaced or dropped while its successor was being built.`,
    "Nothing was changed. Run the command again.",
  );
}

/**
 * Puts a filled successor in its predecessor's place. Readers wait from takeName() until the transaction
 * ends, so this belongs in a set-up transaction.
 */
export async function swap(tx: Executor, succession: Succession): Promise<Swapped> {
  const { name, oldId, newId } = succession;
  await lockUnchanged(tx, succession);
  if (await isBehind(tx, succession)) await callRefresh(tx, { id: newId, name }, { method: "force" });
  await moveHistory(tx, succession);
  const readers = await queryRows<{ id: number; name: string }>(
    tx,
    sql`SELECT id, tidemark.view_name(id) AS name FROM tidemark.mviews, tidemark.view_relation(${oldId}::int) AS old
        WHERE kind = 'maintained' AND id = ANY (tidemark.dependents(old))
          AND old = ANY (tidemark.view_sources(tidemark.view_definition(id))) ORDER BY id`,
  );
  await takeName(tx, succession);
  await tx.execute(sql.raw(`DROP VIEW tidemark.replacement_${newId}`));
  await moveSettings(tx, succession);
  await tx.execute(sql`SELECT tidemark.publish_view(${newId}::int), tidemark.save_fittings(${newId}::int)`);
  for (const { id } of readers) await recompile(tx, id);
  const logs = await queryRows<{ id: number }>(
    tx,
    sql`DELETE FROM tidemark.mlog_readers WHERE view_id = ${oldId} RETURNING log_id AS id`,
  );
  await tx.execute(sql`SELECT tidemark.remove_view(${oldId}::int)`);
  return { readers: readers.map((reader) => reader.name), logIds: logs.map(({ id }) => id) };
}

/** Returns false if a table was too busy, which leaves the work to the log maintenance task. */
export async function trimLogs(db: Executor, logIds: number[]): Promise<boolean> {
  try {
    await setupTransaction(db, (tx) =>
      tx.execute(sql`SELECT tidemark.trim_log(id) FROM unnest(${`{${logIds}}`}::int[]) AS id`),
    );
    return true;
  } catch (error) {
    if (!LOCK_FAILURES.includes(describeError(error).code)) throw error;
    return false;
  }
}
