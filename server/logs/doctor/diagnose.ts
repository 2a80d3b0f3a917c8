import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";

export const REPAIRABLE_CODES = [
  "abandoned_build",
  "orphan_view",
  "outdated_plan",
  "unlent_storage",
  "security_invoker",
  "closed_reads",
  "orphan_log",
  "orphan_dependency",
  "unread_log",
  "unread_columns",
  "complete_readers",
  "damaged_log",
  "stray_log",
  "broken_triggers",
] as const;

export type RepairableCode = (typeof REPAIRABLE_CODES)[number];

export interface Finding {
  code:
    | RepairableCode
    | "capture_stopped"
    | "foreign_owner"
    | "needs_rebind"
    | "no_position"
    | "needs_complete"
    | "near_cap"
    | "over_cap"
    | "held_log"
    | "long_transaction";
  /** The view, or the log's table. */
  subject: string;
  viewId: number | null;
  logId: number | null;
  message: string;
  /** What a DBA can do, where that is their decision. */
  hint: string | null;
  /** Otherwise, what `repair` would do. */
  repair: string | null;
}

/** Every problem with the views and logs, in the order in which to repair them. It writes nothing. */
export function diagnose(db: Executor): Promise<Finding[]> {
  return db.transaction(async (tx) => {
    // Compiling its many rarely taken branches takes longer than running it.
    await tx.execute(sql`SET LOCAL jit = off`);
    return queryRows<Finding>(
      tx,
      sql`SELECT code, subject, view_id AS "viewId", log_id AS "logId", message, hint, repair
        FROM tidemark.problems ORDER BY code = 'outdated_plan', log_id NULLS FIRST, code, view_id`,
    );
  });
}
