import type { Database } from "../../database/connect";

/**
 * Runs statements in a READ COMMITTED transaction that the server ends by itself, so that a stone's lock
 * never waits for this process. That takes a single message, which cannot carry parameters. Returns the
 * last row.
 */
export async function commitAtOnce<Row>(db: Database, statements: string): Promise<Row> {
  const results = await db.$client.unsafe(
    `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; ${db.$preamble ?? ""} ${statements}`,
  );
  return results.flat().at(-1) as Row;
}
