import { setTimeout } from "node:timers/promises";
import { sql } from "drizzle-orm";
import pRetry from "p-retry";
import { GIVE_UP_LOCK_WAITS, LOCK_FAILURES } from "../catalog/setup-transaction";
import { describeError, TidemarkError } from "../errors";
import { type Database, type Executor, queryRow, queryRows } from "./connect";

/** With the time that a cancel takes, the longest that DDL, and the writers queued behind it, will wait. */
const WATCH_INTERVAL_MS = 100;
/** A look may be queued for the very connection that the work has, behind a pooler with few. */
const LAST_LOOK_MS = 1000;
/** DDL that recurs sooner than the work can finish would otherwise restart it for ever. */
const MOST_RESTARTS = 8;

/** Behind a pooler the backend soon serves somebody else, so the start of the transaction goes with it. */
interface Worker {
  pid: number;
  began: string;
}

async function cancelIfInTheWay(db: Database, { pid, began }: Worker, isStopping: boolean): Promise<boolean> {
  const cancelled = await queryRows(
    db,
    sql`SELECT pg_cancel_backend(worker.pid) FROM pg_stat_get_activity(${pid}::integer) AS worker
        WHERE extract(epoch FROM worker.xact_start)::text = ${began} AND (${isStopping}::boolean OR EXISTS (
          SELECT FROM pg_locks l
          WHERE CASE WHEN l.locktype = 'relation' AND NOT l.granted AND l.mode NOT IN ('AccessShareLock', 'ShareUpdateExclusiveLock')
                     THEN worker.pid = ANY (pg_blocking_pids(l.pid)) END))`,
  );
  return cancelled.length > 0;
}

/**
 * Runs `work`, whose statements go to `tx`, and cancels them when `signal` aborts or another session waits for one
 * of its table locks. Readers do not count: only a native view's plain REFRESH makes them wait, and it would never
 * finish if they cancelled it. Nor do VACUUM and ANALYZE, behind which no writer queues.
 */
export async function givingWay<Result>(
  { db, signal }: { db: Database; signal?: AbortSignal },
  tx: Executor,
  work: () => Promise<Result>,
): Promise<Result> {
  const worker = await queryRow<Worker>(
    tx,
    sql`SELECT pg_backend_pid() AS pid, extract(epoch FROM now())::text AS began`,
  );
  const ended = new AbortController();
  let gaveWay = false;
  const watch = async (): Promise<void> => {
    while (await setTimeout(WATCH_INTERVAL_MS, true, { signal: ended.signal }).catch(() => false)) {
      // A look that fails, say for want of a connection, is no reason to stop looking.
      if (await cancelIfInTheWay(db, worker, signal?.aborted ?? false).catch(() => false)) gaveWay = true;
    }
  };
  const watching = watch();
  try {
    return await work().finally(() => {
      ended.abort();
      return Promise.race([watching, setTimeout(LAST_LOOK_MS, undefined, { ref: false })]);
    });
  } catch (error) {
    if (!gaveWay) throw error;
    throw new TidemarkError(
      "gave_way",
      "The refresh was cancelled because DDL was waiting for one of its tables.",
      "Writers queue behind such DDL. Try again when it has finished.",
    );
  }
}

/** As givingWay(), and it waits only briefly itself: waiting while holding locks could deadlock an application. */
export async function yielding<Result>(
  db: Database,
  tx: Executor,
  work: () => Promise<Result>,
): Promise<Result> {
  await tx.execute(GIVE_UP_LOCK_WAITS);
  return givingWay({ db }, tx, work);
}

/** Starts a transaction or savepoint of yielding() work again until others have let it finish. */
export function untilLetThrough<Result>(attempt: () => Promise<Result>): Promise<Result> {
  let restarts = 0;
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 10,
    factor: 1,
    async shouldRetry({ error }) {
      const { code } = describeError(error);
      if (code !== "gave_way") return [...LOCK_FAILURES, "40001"].includes(code);
      // A migration is often many statements, and the pauses come to about a minute.
      return ++restarts <= MOST_RESTARTS && setTimeout(125 * 2 ** restarts, true);
    },
  });
}

/** Runs yielding() work in a savepoint of `tx`, so that starting it again keeps what `tx` did before. */
export function inYieldingSavepoint<Result>(
  db: Database,
  tx: Executor,
  work: (trial: Executor) => Promise<Result>,
): Promise<Result> {
  return untilLetThrough(() => tx.transaction((trial) => yielding(db, trial, () => work(trial))));
}
