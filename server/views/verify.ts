import { eq, sql } from "drizzle-orm";
import { mviews } from "../catalog/schema/views";
import { actAsCatalogOwner } from "../catalog/setup-transaction";
import { describeColumns } from "../compiler/probe/describe-columns";
import { type Database, type Executor, queryRow, queryRows } from "../database/connect";
import { untilLetThrough, yielding } from "../database/give-way";
import { quoteIdentifier } from "../database/quote";
import { rolledBack } from "../database/rolled-back";
import { describeError } from "../errors";
import { maintainedView } from "../native/kind";
import { applySettings } from "./definition";
import { type FoundView, findView, requireIntact } from "./find";
import { callRefresh } from "./refresh";

export interface Verification {
  name: string;
  equal: boolean;
  /** Why it could not be brought up to date, if that accounts for a difference. */
  outOfDateBecause: string | null;
  /** Rows that the query returns and the view lacks, and the reverse; a sample of each. */
  missing: string[];
  extra: string[];
}

const SAMPLE_ROWS = 20;

/**
 * The order in which floats are added is open, so they are compared to the digits that it does not affect.
 * They are scaled first, because a sum of decimals often lies just where those digits round one way or the other.
 */
const ROUNDED: Record<string, string> = { float8: "9.99999999EEEE", float4: "9.999EEEE" };

/**
 * Pending changes are no fault. A complete refresh would hide any fault, so only a fast one is made, which the caller rolls back.
 * Returns why there could be none, or null if the view now stands at the transaction's snapshot.
 */
export async function catchUp(tx: Executor, view: FoundView): Promise<string | null> {
  const { obstacle } = await queryRow<{ obstacle: string | null }>(
    tx,
    sql`SELECT tidemark.complete_refresh_reason(${view.id}::int) AS obstacle`,
  );
  if (obstacle !== null) return obstacle;
  try {
    await tx.transaction((trial) => callRefresh(trial, view, { method: "fast" }));
    return null;
  } catch (error) {
    const { code, message } = describeError(error);
    if (code !== "55000") throw error;
    return message.replace(`${view.name} cannot be refreshed fast: `, "");
  }
}

/** Queries for the rows of both sides as text. Applies the view's settings, which that text depends on. */
export async function comparableRows(
  tx: Executor,
  view: FoundView,
): Promise<{ ofQuery: string; ofView: string }> {
  const [stored] = await tx
    .select({ settings: mviews.pinnedSettings })
    .from(mviews)
    .where(eq(mviews.id, view.id));
  await applySettings(tx, stored?.settings ?? {});
  const definition = `tidemark.v${view.id}_definition`;
  const columns = await describeColumns(tx, [definition]);
  const names = columns.map(({ name }) => quoteIdentifier(name));
  const compared = columns.map(({ builtIn }, index) =>
    ROUNDED[builtIn ?? ""]
      ? `to_char(${names[index]} * sqrt(0.5::float8) + 0, '${ROUNDED[builtIn ?? ""]}')`
      : names[index],
  );
  const rows = (from: string, weight: number): string =>
    `SELECT ROW(${compared})::text AS compared, ROW(${names})::text AS shown, ${weight} AS weight FROM ${from} AS r (${names})`;
  return { ofQuery: rows(definition, 1), ofView: rows(view.name, -1) };
}

async function compare(tx: Executor, view: FoundView): Promise<Verification> {
  await actAsCatalogOwner(tx);
  const obstacle = await catchUp(tx, view);
  const { ofQuery, ofView } = await comparableRows(tx, view);
  const differences = await queryRows<{ shown: string; isMissing: boolean }>(
    tx,
    sql.raw(`SELECT shown, "isMissing" FROM (
      SELECT min(shown) AS shown, sum(weight) > 0 AS "isMissing", row_number() OVER (PARTITION BY sum(weight) > 0 ORDER BY compared) AS n
      FROM (${ofQuery} UNION ALL ${ofView}) both_sides GROUP BY compared HAVING sum(weight) <> 0
    ) different WHERE n <= ${SAMPLE_ROWS}`),
  );
  const sample = (isMissing: boolean): string[] =>
    differences.filter((row) => row.isMissing === isMissing).map(({ shown }) => shown);
  const equal = differences.length === 0;
  // A real-time view owes the current answer however old its stored rows are.
  const [stored] = await tx.select({ realTime: mviews.realTime }).from(mviews).where(eq(mviews.id, view.id));
  const outOfDateBecause = equal || stored?.realTime ? null : obstacle;
  return { name: view.name, equal, outOfDateBecause, missing: sample(true), extra: sample(false) };
}

/** Compares a view, brought up to date if a fast refresh can do that, with its query at one snapshot. Changes nothing. */
export async function verifyView(db: Database, name: string): Promise<Verification> {
  const view = await maintainedView(db, await findView(db, name));
  await requireIntact(db, view, "be verified");
  return untilLetThrough(() =>
    rolledBack(db, async (tx) => {
      await tx.execute(sql`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`);
      return yielding(db, tx, () => compare(tx, view));
    }),
  );
}
