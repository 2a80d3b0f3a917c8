import { sql } from "drizzle-orm";
import { setupTransaction } from "../../catalog/setup-transaction";
import { type Database, type Executor, queryRow, queryRows } from "../../database/connect";

/** Runs one transaction of a build. While it lasts, nobody takes the view for abandoned. */
export type BuildStep = <Result>(work: (tx: Executor) => Promise<Result>) => Promise<Result>;

export function discardBuild(tx: Executor, viewId: number): Promise<unknown> {
  return tx.execute(sql`SELECT tidemark.discard_build(${viewId}::int)`);
}

/** Removes what a crash left of builds, and at once any that stands in the way of building `name`. */
export async function sweepBuilds(db: Executor, name: string | null = null): Promise<number> {
  const abandoned = await queryRows<{ id: number }>(
    db,
    sql`SELECT v.id FROM tidemark.unfinished_builds() b JOIN tidemark.mviews v ON v.id = b.view_id
        WHERE v.id IN (SELECT tidemark.abandoned_builds())
           OR (b.pid IS NULL AND tidemark.view_name(coalesce(v.replaces_id, v.id)) = ${name}::text)`,
  );
  for (const { id } of abandoned) await setupTransaction(db, (tx) => discardBuild(tx, id));
  return abandoned.length;
}

/**
 * Sets a view up in one short transaction, and then has `finish` complete it in others that block no writer.
 * If that fails, or this process dies, the view is removed again.
 */
export async function build<SetUp extends { id: number }, Result>(
  db: Database,
  setUp: (tx: Executor) => Promise<SetUp>,
  finish: (view: SetUp, step: BuildStep) => Promise<Result>,
): Promise<Result> {
  let watching: Promise<unknown> | undefined;
  const view = await setupTransaction(db, async (tx) => {
    const registered = await setUp(tx);
    const { pid, xid } = await queryRow<{ pid: number; xid: string }>(
      tx,
      sql`UPDATE tidemark.mviews SET is_unfinished = true, created_at = clock_timestamp() WHERE id = ${registered.id}
          RETURNING pg_backend_pid() AS pid, pg_current_xact_id()::text AS xid`,
    );
    // Without its watcher a build goes on, and the sweep takes the watcher's place.
    watching = db
      .execute(sql`CALL tidemark.watch_build(${registered.id}::int, ${pid}::int, ${xid}::text::xid8)`)
      .catch(() => undefined);
    return registered;
  });
  const step: BuildStep = (work) =>
    db.transaction(
      async (tx) => {
        await tx.execute(sql`SELECT tidemark.hold_build(${view.id}::int)`);
        return work(tx);
      },
      { isolationLevel: "read committed" },
    );
  try {
    const result = await finish(view, step);
    await watching;
    return result;
  } catch (error) {
    // The build's own error matters more, and the watcher or the sweep tries again.
    await setupTransaction(db, (tx) => discardBuild(tx, view.id)).then(
      () => watching,
      () => undefined,
    );
    throw error;
  }
}
