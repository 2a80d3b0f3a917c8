import { sql } from "drizzle-orm";
import { setupTransaction } from "../../catalog/setup-transaction";
import { type Database, queryRow } from "../../database/connect";
import { currentSettings } from "../../views/definition";
import { lookUpNative } from "../find";

/**
 * If `name` is a native materialized view, makes it one that alterView and refreshView know. The view itself
 * is not changed. Any other name is left for them to judge.
 */
export async function enrolIfNative(db: Database, name: string): Promise<void> {
  const found = await lookUpNative(db, name);
  if (!found) return;
  const view = sql`${found.oid}::int8::regclass`;
  const { id } = await queryRow<{ id: number | null }>(db, sql`SELECT tidemark.native_id(${view}) AS id`);
  if (id !== null) return;
  await setupTransaction(db, async (tx) => {
    await tx.execute(
      sql`SELECT tidemark.enrol(${view}, ${JSON.stringify(await currentSettings(tx))}::jsonb)`,
    );
  });
}
