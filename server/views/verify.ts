import { eq, sql } from "drizzle-orm";
import pRetry from "p-retry";
import { mviews } from "../catalog/schema/views";
import { actAsCatalogOwner } from "../catalog/setup-transaction";
import { describeColumns } from "../compiler/probe/describe-columns";
import { type Database, type Executor, queryRow, queryRows } from "../database/connect";
import { quoteIdentifier } from "../database/quote";
import { rolledBack } from "../database/rolled-back";
import { describeError } from "../errors";
import { applySettings } from "./definition";
import { type FoundView, findView } from "./find";
import { callRefresh } from "./refresh";

export interface Verification {
  name: string;
  equal: boolean;
  /** Rows that the query returns and the view lacks, and the reverse; a sample of each. */
  missing: string[];
  extra: string[];
}

const SAMPLE_ROWS = 20;

/** The order in which floats are added is open, so they are compared to the digits that it does not affect. */
const ROUNDED: Record<string, string> = { float8: "9.99999999EEEE", float4: "9.999EEEE" };

async function compare(tx: Executor, view: FoundView): Promise<Verification> {
  await tx.execute(sql`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`);
  await actAsCatalogOwner(tx);
  // Pending changes are no fault. A complete refresh would hide any fault, so only a fast one is made.
  const { canCatchUp } = await queryRow<{ canCatchUp: boolean }>(
    tx,
    sql`SELECT tidemark.complete_refresh_reason(${view.id}::int) IS NULL AS "canCatchUp"`,
  );
  if (canCatchUp) {
    await tx
      .transaction((trial) => callRefresh(trial, view, { method: "fast" }))
      .catch((error: unknown) => {
        if (describeError(error).code !== "55000") throw error;
      });
  }

  const [stored] = await tx
    .select({ settings: mviews.pinnedSettings })
    .from(mviews)
    .where(eq(mviews.id, view.id));
  await applySettings(tx, stored?.settings ?? {});
  const definition = `tidemark.v${view.id}_definition`;
  const columns = await describeColumns(tx, [definition]);
  const names = columns.map(({ name }) => quoteIdentifier(name));
  const compared = columns.map(({ builtIn }, index) =>
    ROUNDED[builtIn ?? ""] ? `to_char(${names[index]} + 0, '${ROUNDED[builtIn ?? ""]}')` : names[index],
  );
  const rows = (from: string, weight: number): string =>
    `SELECT ROW(${compared})::text AS compared, ROW(${names})::text AS shown, ${weight} AS weight FROM ${from} AS r (${names})`;
  const differences = await queryRows<{ shown: string; isMissing: boolean }>(
    tx,
    sql.raw(`SELECT shown, "isMissing" FROM (
      SELECT min(shown) AS shown, sum(weight) > 0 AS "isMissing", row_number() OVER (PARTITION BY sum(weight) > 0 ORDER BY compared) AS n
      FROM (${rows(definition, 1)} UNION ALL ${rows(view.name, -1)}) both_sides GROUP BY compared HAVING sum(weight) <> 0
    ) different WHERE n <= ${SAMPLE_ROWS}`),
  );
  const sample = (isMissing: boolean): string[] =>
    differences.filter((row) => row.isMissing === isMissing).map(({ shown }) => shown);
  return { name: view.name, equal: differences.length === 0, missing: sample(true), extra: sample(false) };
}

/** Compares a view, brought up to date, with its query at one snapshot. Changes nothing. */
export async function verifyView(db: Database, name: string): Promise<Verification> {
  const view = await findView(db, name);
  return pRetry(() => rolledBack(db, (tx) => compare(tx, view)), {
    minTimeout: 20,
    // Another refresh committed after the snapshot was taken.
    shouldRetry: (error) => describeError(error).code === "40001",
  });
}
