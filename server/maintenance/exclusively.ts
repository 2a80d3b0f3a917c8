import { sql } from "drizzle-orm";
import { requireCatalog } from "../catalog/status";
import { type Database, type Executor, queryRow } from "../database/connect";

/**
 * Runs `work` in a transaction unless some server is already doing the same job, in which case the
 * result is undefined. Throws, before `work` can touch it, if the catalog is not this build's.
 *
 * The lock is advisory, because a row lock would take a transaction id and hold back the very purge
 * that it guards. A server that dies loses it with its connection; one that freezes, by the idle timeout.
 */
export function exclusively<Result>(
  db: Database,
  job: string,
  work: (tx: Executor) => Promise<Result>,
): Promise<Result | undefined> {
  return db.transaction(
    async (tx) => {
      const { locked } = await queryRow<{ locked: boolean }>(
        tx,
        sql`SELECT pg_try_advisory_xact_lock(hashtextextended(${`tidemark ${job}`}, 0)) AS locked,
                   set_config('lock_timeout', '250ms', true), set_config('jit', 'off', true),
                   set_config('statement_timeout', '30s', true),
                   set_config('idle_in_transaction_session_timeout', '60s', true)`,
      );
      await requireCatalog(tx);
      return locked ? work(tx) : undefined;
    },
    { isolationLevel: "read committed" },
  );
}
