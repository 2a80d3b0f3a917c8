import { eq } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { verifySchedules } from "../../catalog/schema/monitoring";
import type { Database, Executor } from "../../database/connect";
import { maintainedView } from "../../native/kind";
import { findView } from "../../views/find";
import { requireDuration } from "../duration";

/** The interval as it was typed, or null for "off" and "never". */
export async function parseVerifyEvery(db: Executor, typed: string): Promise<string | null> {
  const every = typed.trim();
  if (/^(off|never|none)$/i.test(every)) return null;
  await requireDuration(db, every, "1 minute", "1 year");
  return every;
}

/** Has running servers verify a view this often, starting now. Null stops it, and forgets the last outcome. */
export async function setVerifyEvery(db: Database, name: string, every: string | null): Promise<void> {
  const view = await maintainedView(db, await findView(db, name));
  await db.transaction(async (tx) => {
    if (every === null) await tx.delete(verifySchedules).where(eq(verifySchedules.viewId, view.id));
    else {
      await tx
        .insert(verifySchedules)
        .values({ viewId: view.id, every })
        .onConflictDoUpdate({ target: verifySchedules.viewId, set: { every } });
    }
    await writeAudit(tx, "alter", view.name, `verify_every = ${every ?? "off"}`);
  });
}
