import { sql } from "drizzle-orm";
import { setupTransaction } from "../../catalog/setup-transaction";
import { type Database, queryRow } from "../../database/connect";
import { currentSettings } from "../../views/definition";
import { dropView } from "../../views/drop";
import { lookUpNative } from "../find";

/**
 * If `name` is a native materialized view, makes it one that alterView and refreshView know. The view itself
 * is not changed. Any other name is left for them to judge. Returns whether it enrolled the view.
 */
export async function enrolIfNative(db: Database, name: string): Promise<boolean> {
  const found = await lookUpNative(db, name);
  if (!found) return false;
  const view = sql`${found.oid}::int8::regclass`;
  const { id } = await queryRow<{ id: number | null }>(db, sql`SELECT tidemark.native_id(${view}) AS id`);
  if (id !== null) return false;
  await setupTransaction(db, async (tx) => {
    await tx.execute(
      sql`SELECT tidemark.enrol(${view}, ${JSON.stringify(await currentSettings(tx))}::jsonb)`,
    );
  });
  return true;
}

/** Runs `change` on a view, enrolled first if it is native. If the change is refused, so is the enrolment. */
export async function whileEnrolling<T>(db: Database, name: string, change: () => Promise<T>): Promise<T> {
  const isNew = await enrolIfNative(db, name);
  try {
    return await change();
  } catch (error) {
    if (isNew) await dropView(db, name);
    throw error;
  }
}
