import { type SQL, sql } from "drizzle-orm";
import { setupTransaction } from "../../catalog/setup-transaction";
import { type Database, type Executor, queryRow, queryRows } from "../../database/connect";
import { describeError, type Problem } from "../../errors";
import { discardBuild } from "../../views/build/build";
import { removeView } from "../../views/drop";
import { recompile, renewPlan } from "../../views/recompile";
import type { Finding, RepairableCode } from "./diagnose";

type FindingId = Pick<Finding, "code" | "viewId" | "logId">;

export interface Repairs<Found = Finding> {
  fixed: Found[];
  failed: (Found & { error: Problem })[];
}

interface Repair {
  /** Returns the finding's subject and what to audit, if it still stands. */
  find(id: number, code: string): SQL;
  make(tx: Executor, id: number): Promise<unknown>;
}

const inLog: Repair["find"] = (id, code) => sql`
  SELECT tidemark.log_name(id) AS subject, concat_ws(' ', message, repair) AS detail
  FROM tidemark.mlogs, tidemark.log_findings(id) WHERE id = ${id} AND code = ${code}`;

const inAccess: Repair["find"] = (id, code) => sql`
  SELECT tidemark.view_name(view_id) AS subject, concat_ws(' ', message, repair) AS detail
  FROM tidemark.access_findings() WHERE view_id = ${id} AND code = ${code}`;

const dropLog: Repair["make"] = (tx, id) => tx.execute(sql`SELECT tidemark.drop_log(${id}::integer)`);

const tidy: Repair = {
  find: inLog,
  make: (tx, id) => tx.execute(sql`SELECT tidemark.tidy_log(${id}::integer)`),
};

/** Those of the views that still want a log get a new one. */
const startAgain: Repair = {
  find: inLog,
  async make(tx, id) {
    const readers = await queryRows<{ id: number }>(
      tx,
      sql`SELECT v.id FROM tidemark.mlog_readers r JOIN tidemark.mviews v ON v.id = r.view_id
          WHERE r.log_id = ${id} AND tidemark.view_is_intact(v.id) ORDER BY v.log_kind NULLS LAST, v.id`,
    );
    await dropLog(tx, id);
    for (const reader of readers) await recompile(tx, reader.id);
  },
};

const REPAIRS: Record<RepairableCode, Repair> = {
  abandoned_build: {
    find: (id) => sql`
      SELECT tidemark.view_name(id) AS subject, 'Dropped a view whose build was cut short.' AS detail
      FROM tidemark.abandoned_builds() AS id WHERE id = ${id}`,
    make: discardBuild,
  },
  orphan_view: {
    find: (id) => sql`
      SELECT tidemark.view_name(id) AS subject, 'Dropped what was left of the view. Its query was: ' || query AS detail
      FROM tidemark.mviews WHERE id = ${id} AND NOT tidemark.view_is_intact(id)`,
    make: removeView,
  },
  outdated_plan: {
    find: (id) => sql`
      SELECT tidemark.view_name(id) AS subject, 'Compiled the view again.' AS detail
      FROM tidemark.mviews WHERE id = ${id} AND tidemark.plan_is_outdated(id)`,
    make: renewPlan,
  },
  unlent_storage: {
    find: inAccess,
    make: (tx, id) =>
      tx.execute(sql`
        SELECT tidemark.lend_storage(view_id)
        FROM (SELECT view_id FROM tidemark.mview_states WHERE view_id = ${id} FOR NO KEY UPDATE) AS locked`),
  },
  security_invoker: {
    find: inAccess,
    async make(tx, id) {
      const { name } = await queryRow<{ name: string }>(
        tx,
        sql`SELECT tidemark.view_name(${id}::integer) AS name`,
      );
      await tx.execute(sql.raw(`ALTER VIEW ${name} RESET (security_invoker)`));
    },
  },
  closed_reads: {
    find: inAccess,
    make: (tx, id) => tx.execute(sql`SELECT tidemark.open_reads(${id}::integer)`),
  },
  orphan_log: tidy,
  orphan_dependency: tidy,
  unread_log: tidy,
  unread_columns: tidy,
  complete_readers: startAgain,
  damaged_log: startAgain,
  stray_log: {
    find: (id) => sql`
      SELECT 'tidemark.log_' || ${id}::integer AS subject, 'Dropped a log that was not in the catalog.' AS detail
      WHERE to_regclass('tidemark.log_' || ${id}::integer) IS NOT NULL AND NOT EXISTS (SELECT FROM tidemark.mlogs WHERE id = ${id})`,
    make: dropLog,
  },
  broken_triggers: {
    find: inLog,
    make: (tx, id) => tx.execute(sql`SELECT tidemark.place_triggers(${id}::integer)`),
  },
};

/** Repairs one finding of `diagnose`. Returns false if it has no repair, or no longer stands. */
export async function repair(db: Database, { code, viewId, logId }: FindingId): Promise<boolean> {
  const id = logId ?? viewId;
  if (!Object.hasOwn(REPAIRS, code) || id === null) return false;
  const { find, make } = REPAIRS[code as RepairableCode];
  return setupTransaction(db, async (tx) => {
    const audited = await queryRows(
      tx,
      sql`SELECT tidemark.write_audit('repair', subject, detail) FROM (${find(id, code)}) AS found`,
    );
    if (audited.length > 0) await make(tx, id);
    return audited.length > 0;
  });
}

/** A repair that fails does not stop the rest. One that an earlier repair made needless counts as made. */
export async function repairAll<Found extends FindingId>(
  db: Database,
  findings: Found[],
): Promise<Repairs<Found>> {
  const repairs: Repairs<Found> = { fixed: [], failed: [] };
  for (const finding of findings) {
    await repair(db, finding).then(
      () => repairs.fixed.push(finding),
      (error: unknown) => repairs.failed.push({ ...finding, error: describeError(error) }),
    );
  }
  return repairs;
}
