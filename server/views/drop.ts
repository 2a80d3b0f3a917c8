import { sql } from "drizzle-orm";
import { setupTransaction } from "../catalog/setup-transaction";
import { type Database, type Executor, queryRow, queryRows } from "../database/connect";
import { describeError, TidemarkError } from "../errors";
import { kindOf } from "../native/kind";
import { type FoundView, findView } from "./find";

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

/** Also removes what is left of a view whose objects were dropped by hand. */
export async function removeView(tx: Executor, viewId: number): Promise<DroppedView> {
  const { name } = await queryRow<{ name: string }>(
    tx,
    sql`SELECT tidemark.view_name(${viewId}::int) AS name`,
  );
  const effect = await effectOfDrop(tx, { id: viewId, name });
  try {
    await tx.execute(sql`SELECT tidemark.remove_view(${viewId}::int)`);
  } catch (error) {
    const { code, message } = describeError(error);
    if (code !== "2BP01") throw error;
    throw new TidemarkError("view_has_dependents", message, "Drop the views that read it first.");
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
