import { sql } from "drizzle-orm";
import type { Database } from "../../database/connect";
import type { Problem } from "../../errors";

/** Ends a run, unless it has ended already. Waits for a step that is under way. */
export async function endRun(
  db: Database,
  runId: number,
  status: "done" | "cancelled" | "failed",
  problem?: Problem,
): Promise<void> {
  const statement = sql`
    WITH ended AS (
      UPDATE tidemark.purge_runs
      SET status = ${status}, finished_at = clock_timestamp(), error_code = ${problem?.code ?? null},
          error_message = ${problem?.message ?? null}, error_hint = ${problem?.hint ?? null}
      WHERE id = ${runId}::bigint AND finished_at IS NULL RETURNING id, table_name, status)
    SELECT tidemark.write_audit('cancel purge', table_name, 'run ' || id) FROM ended WHERE status = 'cancelled'`;
  await db.transaction((tx) => tx.execute(statement), { isolationLevel: "read committed" });
}
