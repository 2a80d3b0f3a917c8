import { sql } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { type Database, queryRow, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { findLog, type LogName } from "../find";
import { readCeiling } from "../watermark/ceiling";

export interface PurgeRequest {
  /** From the analysis that was confirmed. Without one, the run stops at the present watermark. */
  ceiling?: string;
  /** Starting again with the same id returns the same run. */
  requestId?: string;
}

const RUNS_KEPT = 200;
const LONGEST_REQUEST_ID = 200;

function invalidRequestId(message: string): TidemarkError {
  return new TidemarkError(
    "invalid_request_id",
    message,
    "Give each purge a new request id, such as a UUID.",
  );
}

/** Records a manual purge and returns its id. Nothing is removed until `runPurge`. */
export async function startPurge(db: Database, table: LogName, request: PurgeRequest = {}): Promise<number> {
  const requestId = request.requestId || null;
  if (requestId && requestId.length > LONGEST_REQUEST_ID)
    throw invalidRequestId("The request id is too long.");
  const log = await findLog(db, table);
  const confirmed = request.ceiling === undefined ? sql`NULL` : await readCeiling(db, request.ceiling);
  return db.transaction(
    async (tx) => {
      const [started] = await queryRows<{ id: number }>(
        tx,
        sql`INSERT INTO tidemark.purge_runs (log_id, table_name, request_id, ceiling, expected_rows)
            SELECT ${log.id}, ${log.table}, ${requestId}, mark,
                   (SELECT coalesce(sum(rows_to_go), 0) FROM tidemark.analyse_stones(${log.id}, bound))
            FROM tidemark.purge_limits(${log.id}, tidemark.observed_position(), ${confirmed})
            ON CONFLICT (request_id) DO NOTHING RETURNING id`,
      );
      if (started) {
        await writeAudit(tx, "purge", log.table, `run ${started.id}`);
        await tx.execute(sql`
          DELETE FROM tidemark.purge_runs r
          WHERE id <= ${started.id - RUNS_KEPT} AND tidemark.run_status(r) NOT IN ('queued', 'running')`);
        return started.id;
      }
      const earlier = await queryRow<{ id: number; logId: number }>(
        tx,
        sql`SELECT id, log_id AS "logId" FROM tidemark.purge_runs WHERE request_id = ${requestId}`,
      );
      if (earlier.logId !== log.id)
        throw invalidRequestId("That request id belongs to a purge of another log.");
      return earlier.id;
    },
    { isolationLevel: "read committed" },
  );
}
