import { sql } from "drizzle-orm";
import { readInstallFiles } from "../catalog/read-install-files";
import { requireCatalog } from "../catalog/status";
import { type Database, type Executor, queryRows } from "../database/connect";
import { quoteLiteral } from "../database/quote";
import { describeError } from "../errors";

interface Entry {
  locked: boolean;
  isCurrent: boolean;
}

/** The SQLSTATEs of an object that is missing, or that may not be used. */
const NO_SUCH_OBJECT = /^(42|3F)/;

/** In one round trip, since an idle server does little else. With no parameters it may be several statements. */
async function enter(tx: Executor, job: string): Promise<boolean> {
  const { migrations, routinesHash } = readInstallFiles();
  const results = await queryRows<Entry[]>(
    tx,
    sql.raw(`
      SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '250ms'; SET LOCAL jit = off;
      SET LOCAL statement_timeout = '30s'; SET LOCAL idle_in_transaction_session_timeout = '60s';
      SELECT pg_try_advisory_xact_lock(hashtextextended(${quoteLiteral(`tidemark ${job}`)}, 0)) AS locked,
             EXISTS (SELECT FROM tidemark.settings
                     WHERE catalog_version = ${migrations.length} AND routines_hash = '${routinesHash}') AS "isCurrent"`),
  );
  const [entry] = results.flat();
  if (!entry?.isCurrent) await requireCatalog(tx);
  return entry?.locked === true;
}

/**
 * Runs `work` in a transaction unless some server is already doing the same job, in which case the
 * result is undefined. Throws, before `work` can touch it, if the catalog is not this build's.
 *
 * The lock is advisory, because a row lock would take a transaction id and hold back the very purge
 * that it guards. A server that dies loses it with its connection; one that freezes, by the idle timeout.
 */
export async function exclusively<Result>(
  db: Database,
  job: string,
  work: (tx: Executor) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await db.transaction(async (tx) => ((await enter(tx, job)) ? work(tx) : undefined));
  } catch (error) {
    if (NO_SUCH_OBJECT.test(describeError(error).code)) await requireCatalog(db);
    throw error;
  }
}
