import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { recompile } from "../recompile";
import { type Succession, takeName } from "./take-name";

/** Applies what was logged while the successor was being filled, so that readers never go back in time. */
export async function catchUp(tx: Executor, { newId }: Succession): Promise<void> {
  await tx.execute(sql`
    SELECT tidemark.refresh(tidemark.view_relation(${newId}::int), 'force')
    FROM tidemark.view_backlog(${newId}::int) WHERE state = 'stale'`);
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
  await tx.execute(sql`SELECT FROM tidemark.mview_states WHERE view_id = ${oldId} FOR UPDATE`);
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
 * Puts a filled successor in its predecessor's place, and returns the Tidemark views that read it. Readers wait
 * from takeName() until the transaction ends, so this belongs in a set-up transaction.
 */
export async function swap(tx: Executor, succession: Succession): Promise<string[]> {
  const { oldId, newId } = succession;
  await lockUnchanged(tx, succession);
  await catchUp(tx, succession);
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
  await tx.execute(sql`SELECT tidemark.remove_view(${oldId}::int)`);
  return readers.map(({ name }) => name);
}
