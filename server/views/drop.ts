import { sql } from "drizzle-orm";
import { setupTransaction } from "../catalog/setup-transaction";
import { type Database, type Executor, queryRow, queryRows } from "../database/connect";
import { describeError, TidemarkError } from "../errors";
import { kindOf } from "../native/kind";
import { type FoundView, findView } from "./find";
import { knownName } from "./identity/known-name";

export interface DroppedView {
  name: string;
  /** It is a native materialized view, which loses only its schedule and history. */
  keepsView: boolean;
  /** The tables whose logs and triggers go with it, as it was their last reader. */
  droppedLogs: string[];
}

function logsOf(
  db: Executor,
  viewId: number,
): Promise<{ id: number; table: string; isLastReader: boolean }[]> {
  return queryRows(
    db,
    sql`SELECT l.id, tidemark.log_name(l.id) AS table,
          NOT EXISTS (SELECT FROM tidemark.mlog_readers o WHERE o.log_id = l.id AND o.view_id <> r.view_id) AS "isLastReader"
        FROM tidemark.mlog_readers r JOIN tidemark.mlogs l ON l.id = r.log_id WHERE r.view_id = ${viewId} ORDER BY 2`,
  );
}

export async function effectOfDrop(db: Executor, view: FoundView): Promise<DroppedView> {
  const { kind, sourceId } = await kindOf(db, view.id);
  const logs = await logsOf(db, sourceId ?? view.id);
  return {
    name: view.name,
    keepsView: kind === "native",
    droppedLogs: logs.filter((log) => log.isLastReader).map((log) => log.table),
  };
}

export async function previewDrop(db: Database, name: string): Promise<DroppedView> {
  return effectOfDrop(db, await findView(db, name));
}

/** The user's objects that depend on a view. What Tidemark compiled for another view stands for that view. */
async function blockersOf(tx: Executor, viewId: number): Promise<string[]> {
  const blockers = await queryRows<{ label: string }>(
    tx,
    sql`WITH dropped AS (
          SELECT id, tidemark.view_relation(id) AS relation FROM tidemark.mviews
          WHERE id IN (${viewId}, (SELECT source_id FROM tidemark.mviews WHERE id = ${viewId}))),
        found AS (
          SELECT coalesce(c.tableoid, d.classid) AS class, coalesce(c.oid, d.objid) AS oid, d.objsubid
          FROM dropped JOIN pg_type t ON t.typrelid = dropped.relation
          JOIN pg_depend d ON d.deptype = 'n' AND (d.refclassid, d.refobjid) IN (
            ('pg_class'::regclass, t.typrelid), (t.tableoid, t.oid), (t.tableoid, t.typarray))
          LEFT JOIN pg_rewrite r ON (r.tableoid, r.oid, r.rulename) = (d.classid, d.objid, '_RETURN')
          LEFT JOIN pg_class c ON c.oid = r.ev_class)
        SELECT DISTINCT coalesce('Tidemark view ' || ${knownName(sql`v.id`)}, pg_describe_object(f.class, f.oid, f.objsubid)) COLLATE "C" AS label
        FROM found f CROSS JOIN pg_identify_object(f.class, f.oid, 0) AS named
        LEFT JOIN tidemark.mviews v ON v.id::text = substring(named.identity FROM '(?:^| on )tidemark[.]v([0-9]+)_')
          OR (v.kind <> 'native' AND f.class = 'pg_class'::regclass AND f.oid = v.relation AND tidemark.view_relation(v.id) IS NOT NULL)
        WHERE CASE WHEN v.id IS NULL THEN named.identity !~ '(^| on )tidemark[.]' ELSE v.id NOT IN (SELECT id FROM dropped) END
        ORDER BY 1`,
  );
  return blockers.map(({ label }) => label);
}

/** Also removes what is left of a view whose objects were dropped by hand. */
export async function removeView(tx: Executor, viewId: number): Promise<DroppedView> {
  const { name } = await queryRow<{ name: string }>(
    tx,
    sql`SELECT tidemark.view_name(${viewId}::int) AS name`,
  );
  const effect = await effectOfDrop(tx, { id: viewId, name });
  try {
    await tx.transaction((trial) => trial.execute(sql`SELECT tidemark.remove_view(${viewId}::int)`));
  } catch (error) {
    const { code, message } = describeError(error);
    if (code !== "2BP01") throw error;
    const blockers = await blockersOf(tx, viewId);
    throw new TidemarkError(
      "view_has_dependents",
      blockers.length > 0 ? `${name} cannot be dropped, as it is used by ${blockers.join(", ")}.` : message,
      "Drop or change those first.",
    );
  }
  return effect;
}

export function dropViewById(db: Database, viewId: number): Promise<DroppedView> {
  return setupTransaction(db, async (tx) => {
    await tx.execute(sql`
      SELECT tidemark.write_audit('drop', tidemark.view_name(id), 'Its query was: ' || query)
      FROM tidemark.mviews WHERE id = ${viewId}`);
    return removeView(tx, viewId);
  });
}

export async function dropView(db: Database, name: string): Promise<DroppedView> {
  return dropViewById(db, (await findView(db, name)).id);
}
