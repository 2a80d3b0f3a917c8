import { sql } from "drizzle-orm";
import pRetry, { type Options as RetryOptions } from "p-retry";
import { GIVE_UP_LOCK_WAITS, LOCK_FAILURES } from "../catalog/setup-transaction";
import { type Database, type Executor, queryRow } from "../database/connect";
import { describeError, TidemarkError } from "../errors";
import { type FoundView, findView } from "./find";
import type { RefreshMethod } from "./install-plan";
import { repairView } from "./recompile";

export interface RefreshOptions {
  /** Overrides the view's own method. */
  method?: RefreshMethod;
  /** Refresh the Tidemark views that it reads first. */
  nested?: boolean;
}

export interface RefreshOutcome {
  name: string;
  method: "fast" | "complete";
  /** Why it was complete. */
  reason: string | null;
  refreshScn: number;
  durationMs: number;
  /** Null for a complete refresh, which reads no log. */
  logRows: number | null;
  rowsAdded: number;
  rowsRemoved: number;
}

export async function callRefresh(
  db: Executor,
  { id, name }: FoundView,
  options: RefreshOptions,
): Promise<RefreshOutcome> {
  const { relation } = await queryRow<{ relation: number | null }>(
    db,
    sql`SELECT tidemark.view_relation(${id}::int)::oid::int8 AS relation`,
  );
  if (relation === null) {
    throw new TidemarkError(
      "view_gone",
      `${name} was dropped behind Tidemark's back.`,
      "Remove what is left with `tidemark drop`.",
    );
  }
  return queryRow(
    db,
    sql`SELECT ${name}::text AS name, method, reason, refresh_scn AS "refreshScn", duration_ms AS "durationMs",
          log_rows AS "logRows", rows_added AS "rowsAdded", rows_removed AS "rowsRemoved"
        FROM tidemark.refresh(${relation}::int8::regclass, ${options.method ?? null}::text, ${options.nested ?? false}::boolean)`,
  );
}

/** A failed refresh rolls back, so it can only be recorded from here. */
export async function recordFailure(
  db: Executor,
  id: number,
  startedAt: number,
  options: RefreshOptions,
  error: unknown,
): Promise<void> {
  const { code, message } = describeError(error);
  const elapsed = performance.now() - startedAt;
  await db.execute(sql`
    SELECT tidemark.record_failure(${id}::int, ${options.method ?? null}::text, ${code}::text, ${message}::text, ${elapsed}::float8)`);
}

/** Waits by starting again, since waiting while holding locks could deadlock an application's transaction. */
const WAIT_FOR_OTHERS: RetryOptions = {
  forever: true,
  minTimeout: 10,
  factor: 1,
  shouldRetry: (error) => [...LOCK_FAILURES, "40001"].includes(describeError(error).code),
};

export async function refreshView(
  db: Database,
  name: string,
  options: RefreshOptions = {},
): Promise<RefreshOutcome> {
  const view = await findView(db, name);
  const startedAt = performance.now();
  try {
    await repairView(db, view.id);
    // Several views share one snapshot only at REPEATABLE READ.
    const isolationLevel = options.nested ? "repeatable read" : "read committed";
    const attempt = async (tx: Executor): Promise<RefreshOutcome> => {
      await tx.execute(GIVE_UP_LOCK_WAITS);
      return callRefresh(tx, view, options);
    };
    return await pRetry(() => db.transaction(attempt, { isolationLevel }), WAIT_FOR_OTHERS);
  } catch (error) {
    // The refresh's own error matters more than a failure to record it.
    await recordFailure(db, view.id, startedAt, options, error).catch(() => undefined);
    throw error;
  }
}
