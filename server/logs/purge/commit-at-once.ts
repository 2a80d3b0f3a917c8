import type { Database } from "../../database/connect";

/**
 * Runs a statement in a READ COMMITTED transaction that the server ends by itself, so that a stone's lock
 * never waits for this process. That takes a single message, which cannot carry parameters.
 */
export async function commitAtOnce<Row>(db: Database, statement: string): Promise<Row> {
  const results = await db.$client.unsafe(`SET TRANSACTION ISOLATION LEVEL READ COMMITTED; ${statement}`);
  return results.flat()[0] as Row;
}
