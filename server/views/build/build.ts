import { sql } from "drizzle-orm";
import pRetry, { type RetryContext } from "p-retry";
import { setupTransaction } from "../../catalog/setup-transaction";
import { type Database, type Executor, queryRow, queryRows } from "../../database/connect";
import { describeError } from "../../errors";
import { retryCause } from "../../maintenance/retry-rules";

/** A shutdown ends all of a pool's sessions at once, so the next few that it hands out may be dead too. */
const ON_A_LIVE_CONNECTION = {
  retries: 3,
  minTimeout: 100,
  shouldRetry: ({ error }: RetryContext): boolean => retryCause(describeError(error).code) === "connection",
};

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
  let watching: Promise<unknown> = Promise.resolve();
  /** A watcher that had to queue for the builder's own connection returns at once, so each step has one ready. */
  const watch = async (tx: Executor, viewId: number): Promise<void> => {
    const { call } = await queryRow<{ call: string }>(
      tx,
      sql`SELECT format('CALL tidemark.watch_build(%s, %s, %L)', ${viewId}::int, pg_backend_pid(), pg_current_xact_id_if_assigned()) AS call`,
    );
    // Without its watcher a build goes on, and the sweep takes the watcher's place.
    watching = watching.then(() => db.$client.unsafe(call)).catch(() => undefined);
  };
  const view = await setupTransaction(db, async (tx) => {
    // Opens the watcher's connection in good time.
    db.$client.unsafe("SELECT").catch(() => undefined);
    const registered = await setUp(tx);
    await tx.execute(
      sql`UPDATE tidemark.mviews SET is_unfinished = true, created_at = clock_timestamp() WHERE id = ${registered.id}`,
    );
    await watch(tx, registered.id);
    return registered;
  });
  const step: BuildStep = (work) =>
    db.transaction(
      async (tx) => {
        await tx.execute(sql`SELECT tidemark.hold_build(${view.id}::int)`);
        await watch(tx, view.id);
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
    await pRetry(() => setupTransaction(db, (tx) => discardBuild(tx, view.id)), ON_A_LIVE_CONNECTION).then(
      () => watching,
      () => undefined,
    );
    throw error;
  }
}
