import { sql } from "drizzle-orm";
import pRetry from "p-retry";
import type { Executor } from "../database/connect";
import { describeError } from "../errors";
import { explainRefusedLock } from "./refused-lock";

/** Others queue behind a lock request, and one that waits while holding locks can make them a deadlock's victim. */
export const GIVE_UP_LOCK_WAITS = sql`SET LOCAL lock_timeout = '200ms'`;
const RETRY_FOR_MS = 30_000;
export const LOCK_FAILURES = ["55P03", "40P01"];

/**
 * Runs DDL: one set-up at a time, as the catalog's owner, giving up each lock wait quickly and then
 * starting again. `work` may therefore run several times. Inside a transaction, each attempt is a savepoint.
 */
export function setupTransaction<Result>(
  db: Executor,
  work: (tx: Executor) => Promise<Result>,
  { triesOnce = false } = {},
): Promise<Result> {
  const attempt = (): Promise<Result> =>
    db
      .transaction(
        async (tx) => {
          await tx.execute(
            sql`SELECT pg_advisory_xact_lock(hashtext('tidemark setup'), 0); ${GIVE_UP_LOCK_WAITS}`,
          );
          await actAsCatalogOwner(tx);
          return work(tx);
        },
        { isolationLevel: "read committed" },
      )
      .catch((error: unknown) => explainRefusedLock(db, error));
  if (triesOnce) return attempt();
  return pRetry(attempt, {
    retries: Infinity,
    maxRetryTime: RETRY_FOR_MS,
    minTimeout: 100,
    maxTimeout: 2000,
    randomize: true,
    shouldRetry: ({ error }) => LOCK_FAILURES.includes(describeError(error).code),
  });
}

/**
 * One role owns every Tidemark object, so a definition runs with the same rights whoever refreshes it.
 * The search path is resolved first because "$user" would change with the role. JIT goes off because
 * PostgreSQL overestimates queries on its catalogs, and would take a hundred times longer to compile one than to run it.
 */
export async function actAsCatalogOwner(tx: Executor): Promise<void> {
  await tx.execute(sql`
    SELECT set_config('search_path', coalesce(string_agg(quote_ident(name), ', '), ''), true)
    FROM unnest(current_schemas(false)) AS name WHERE name <> 'tidemark';
    SELECT set_config('role', pg_get_userbyid(nspowner), true)
    FROM pg_namespace WHERE nspname = 'tidemark' AND pg_has_role(nspowner, 'MEMBER');
    SET LOCAL jit = off`);
}
