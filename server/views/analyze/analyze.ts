import { sql } from "drizzle-orm";
import type { Database, Executor } from "../../database/connect";
import { untilLetThrough, yielding } from "../../database/give-way";

/** Gives a new view's tables statistics before its query first runs. It must be all that `tx` does. */
export function analyzeSearched(db: Database, tx: Executor, viewId: number): Promise<unknown> {
  return untilLetThrough(() =>
    tx.transaction((trial) =>
      yielding(db, trial, () => trial.execute(sql`SELECT tidemark.analyze_searched(${viewId}::int)`)),
    ),
  );
}

/** Runs now what the refreshes of `tx` left for its commit, so that this too gives way to DDL. */
export function analyzeBeforeCommit(tx: Executor): Promise<unknown> {
  return tx.execute(sql`SET CONSTRAINTS tidemark.analyze_at_commit IMMEDIATE`);
}
