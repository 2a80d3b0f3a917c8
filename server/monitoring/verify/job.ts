import { sql } from "drizzle-orm";
import pRetry from "p-retry";
import { actAsCatalogOwner, GIVE_UP_LOCK_WAITS } from "../../catalog/setup-transaction";
import { type Executor, queryRows } from "../../database/connect";
import { givingWay } from "../../database/give-way";
import { rolledBack } from "../../database/rolled-back";
import { describeError } from "../../errors";
import { type Context, sqlTime } from "../../maintenance/context";
import { exclusively } from "../../maintenance/exclusively";
import type { Job } from "../../maintenance/repeat";
import type { FoundView } from "../../views/find";
import { compareDigests, type VerifyResult } from "./compare-digests";

/** After each verification, the database rests for this many times as long as it took. */
const REST_FACTOR = 9;
/** The snapshot holds back vacuum for as long as it lasts. */
const STATEMENT_TIMEOUT = "15min";
/** A refresh has the view, or committed after the snapshot was taken. */
const VIEW_IS_BUSY = ["55P03", "40P01", "40001"];

async function nextDue(tx: Executor, now: number): Promise<FoundView | undefined> {
  const [view] = await queryRows<FoundView>(
    tx,
    sql`SELECT view_id AS id, name FROM tidemark.verifications
        WHERE due_at <= ${sqlTime(now)} AND NOT EXISTS (
          SELECT FROM tidemark.verify_schedules
          WHERE attempted_at + ${REST_FACTOR + 1} * duration_ms * interval '1 ms' > ${sqlTime(now)}
            AND attempted_at <= ${sqlTime(now)})
        ORDER BY due_at, view_id LIMIT 1`,
  );
  return view;
}

function verifyGently(context: Context, view: FoundView): Promise<VerifyResult> {
  return rolledBack(context.db, async (tx) => {
    await tx.execute(sql`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`);
    await tx.execute(GIVE_UP_LOCK_WAITS);
    await tx.execute(
      sql`SELECT set_config('statement_timeout', ${STATEMENT_TIMEOUT}, true),
                 set_config('idle_in_transaction_session_timeout', '60s', true),
                 set_config('max_parallel_workers_per_gather', '0', true)`,
    );
    await actAsCatalogOwner(tx);
    return givingWay(context, tx, () => compareDigests(tx, view));
  });
}

async function attempt(context: Context, view: FoundView): Promise<VerifyResult> {
  const isBusy = (error: unknown): boolean => VIEW_IS_BUSY.includes(describeError(error).code);
  try {
    const compare = (): Promise<VerifyResult> =>
      pRetry(() => verifyGently(context, view), {
        retries: 8,
        minTimeout: 20,
        maxTimeout: 200,
        shouldRetry: ({ error }) => isBusy(error),
      });
    const first = await compare();
    // Some DDL ignores snapshots, such as attaching a partition, so a difference must show twice.
    return first.outcome === "different" ? await compare() : first;
  } catch (error) {
    if (context.signal?.aborted) throw error;
    const { code, message } = describeError(error);
    if (code === "gave_way")
      return { outcome: "skipped", detail: "It gave way to DDL on one of its tables." };
    if (isBusy(error)) return { outcome: "skipped", detail: "The view or one of its tables was locked." };
    return { outcome: "failed", detail: message };
  }
}

/** Verifies the view that has been due for longest, if the database has rested. Returns whether there was one. */
export async function verifyNext(context: Context): Promise<boolean> {
  const { db, clock } = context;
  const found = await exclusively(db, "verify", async (tx) => {
    const startedAt = await clock.now(tx);
    // In a savepoint, so that this transaction keeps no table locked while it only holds the turn.
    const view = await rolledBack(tx, (look) => nextDue(look, startedAt));
    if (!view) return false;
    await tx.execute(sql`SET LOCAL idle_in_transaction_session_timeout = '1h'`);
    const { outcome, detail } = await attempt(context, view);
    const at = sqlTime(startedAt);
    await tx.execute(sql`
      UPDATE tidemark.verify_schedules
      SET attempted_at = ${at}, duration_ms = ${(await clock.now(tx)) - startedAt}, outcome = ${outcome}, detail = ${detail},
          last_equal_at = CASE ${outcome}::text WHEN 'equal' THEN ${at} ELSE last_equal_at END,
          differs_since = CASE ${outcome}::text WHEN 'equal' THEN NULL WHEN 'different' THEN coalesce(differs_since, ${at})
                                                ELSE differs_since END
      WHERE view_id = ${view.id}`);
    return true;
  });
  return found ?? false;
}

/** One view at a time, however many servers run. */
export function verifyJob(context: Context): Job {
  return { name: "verify", run: async () => ((await verifyNext(context)) ? 500 : 5000) };
}
