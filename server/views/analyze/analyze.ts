import { sql } from "drizzle-orm";
import { type Database, type Executor, queryRows } from "../../database/connect";
import { inYieldingSavepoint } from "../../database/give-way";
import type { BuildStep } from "../build/build";

/** Gives a new view's tables statistics before its query first runs. Each commits alone, so a cancel undoes no other. */
export async function analyzeSearched(db: Database, viewId: number, step: BuildStep): Promise<void> {
  const run: BuildStep = (work) => step((tx) => inYieldingSavepoint(db, tx, work));
  const due = await run((tx) =>
    queryRows<{ oid: string }>(
      tx,
      sql`SELECT unnest(tidemark.tables_to_analyze(${viewId}::int))::oid::text AS oid`,
    ),
  );
  for (const { oid } of due) {
    await run((tx) => tx.execute(sql`SELECT tidemark.analyze_if_settled(${oid}::text::oid)`));
  }
}

/**
 * Runs now what the refreshes of `tx` left for its commit, so that this too gives way to DDL. A refresh's timeout
 * would have a slow ANALYZE start over at every refresh.
 */
export function analyzeBeforeCommit(tx: Executor): Promise<unknown> {
  return tx.execute(
    sql`SET LOCAL statement_timeout = 0; SET CONSTRAINTS tidemark.analyze_at_commit IMMEDIATE`,
  );
}
