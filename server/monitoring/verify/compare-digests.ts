import { sql } from "drizzle-orm";
import { counted } from "../../catalog/reads/format";
import type { VERIFY_OUTCOMES } from "../../catalog/schema/monitoring";
import { type Executor, queryRow } from "../../database/connect";
import { rolledBack } from "../../database/rolled-back";
import type { FoundView } from "../../views/find";
import { catchUp, comparableRows } from "../../views/verify";

export interface VerifyResult {
  outcome: (typeof VERIFY_OUTCOMES)[number];
  /** Never holds a row, since it is sent to webhooks. */
  detail: string | null;
}

interface Digest {
  rows: number;
  hash: string | null;
}

/** A sum, so that order does not matter and nothing is sorted or spilled to disk. */
function digest(tx: Executor, rows: string): Promise<Digest> {
  return queryRow(
    tx,
    sql.raw(
      `SELECT count(*) AS rows, sum(hashtextextended(compared COLLATE "C", 0))::text AS hash FROM (${rows}) AS side`,
    ),
  );
}

/**
 * Compares a view with its query, in a REPEATABLE READ transaction. The view is brought up to that snapshot and
 * summed in a savepoint. Undoing it frees the view for other refreshes before the slow part, its query, begins.
 */
export async function compareDigests(tx: Executor, view: FoundView): Promise<VerifyResult> {
  const rows = await comparableRows(tx, view);
  const stored = await rolledBack(
    tx,
    async (trial) => (await catchUp(trial, view)) ?? digest(trial, rows.ofView),
  );
  if (typeof stored === "string")
    return { outcome: "skipped", detail: `It may lack changes that its logs cannot supply: ${stored}.` };
  const queried = await digest(tx, rows.ofQuery);
  if (stored.rows === queried.rows && stored.hash === queried.hash) return { outcome: "equal", detail: null };
  return {
    outcome: "different",
    detail:
      stored.rows === queried.rows
        ? `It has the query's ${counted(stored.rows, "row")}, with other values.`
        : `It has ${counted(stored.rows, "row")}, and its query returns ${counted(queried.rows, "row")}.`,
  };
}
