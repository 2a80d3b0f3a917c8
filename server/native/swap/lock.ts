import { isDeepStrictEqual } from "node:util";
import type { Executor } from "../../database/connect";
import { quoteLiteral } from "../../database/quote";
import { TidemarkError } from "../../errors";
import { runStatements } from "../../views/install-plan";
import { type Survey, survey } from "./survey";

export interface TableLock {
  table: string;
  mode: "SHARE ROW EXCLUSIVE" | "ACCESS EXCLUSIVE";
}

/** With that of tidemark.lock_table(), below deadlock_timeout, so that nobody queued behind is made a victim. */
const LOCK_BUDGET_MS = 400;

/** Locks all that a swap changes, and makes sure that it is still as it was copied. */
export async function lockUnchanged(tx: Executor, before: Survey, tables: TableLock[]): Promise<void> {
  const views = [before.root, ...before.rebuilt, ...before.repointed];
  await runStatements(tx, [
    `SET LOCAL lock_timeout = ${Math.max(10, Math.min(200, Math.round(LOCK_BUDGET_MS / views.length)))}`,
    // LOCK TABLE refuses a materialized view, and on a plain one would lock the tables beneath it.
    ...views.toReversed().map(({ sqlName, schema }) => `ALTER TABLE ${sqlName} SET SCHEMA ${schema}`),
    ...tables.map(({ table, mode }) => `SELECT tidemark.lock_table(${quoteLiteral(table)}, '${mode}')`),
  ]);
  if (isDeepStrictEqual(await survey(tx, before.root.oid), before)) return;
  throw new TidemarkError(
    "changed_meanwhile",
    `${before.root.sqlName}, or something that depends on it, was altered while its replacement was being built.`,
    "Nothing was changed. Run the command again.",
  );
}
