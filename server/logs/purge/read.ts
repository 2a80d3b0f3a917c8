import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { type Problem, TidemarkError } from "../../errors";

export interface PurgeRun {
  id: number;
  logId: number;
  table: string;
  /** "interrupted": its process died. What it had purged stays purged. */
  status: "queued" | "running" | "done" | "cancelled" | "failed" | "interrupted";
  /** False while it is queued or running. */
  isOver: boolean;
  /** The SCN that it will not pass. */
  ceilingScn: number;
  /** What was to go when it started; an estimate for a large log. */
  expectedRows: number;
  purgedRows: number;
  /** Whether purgedRows includes a stone that was too large to count. */
  isEstimate: boolean;
  freedBytes: number;
  /** Also in the log's ledger, as last_purge_trace_id. */
  traceId: string;
  startedAt: string;
  finishedAt: string | null;
  error: Problem | null;
}

export async function readPurgeRun(db: Executor, runId: number): Promise<PurgeRun> {
  const [run] = await queryRows<PurgeRun>(
    db,
    sql`SELECT id, log_id AS "logId", table_name AS table, shown AS status,
               shown NOT IN ('queued', 'running') AS "isOver", tidemark.scn(ceiling) AS "ceilingScn",
               expected_rows AS "expectedRows", purged_rows AS "purgedRows", is_estimate AS "isEstimate",
               freed_bytes AS "freedBytes", trace_id AS "traceId", started_at AS "startedAt",
               finished_at AS "finishedAt",
               CASE WHEN error_code IS NOT NULL THEN json_strip_nulls(
                 json_build_object('code', error_code, 'message', error_message, 'hint', error_hint)) END AS error
        FROM tidemark.purge_runs r, tidemark.run_status(r) AS shown WHERE id = ${runId}::bigint`,
  );
  if (run) return run;
  throw new TidemarkError(
    "unknown_purge",
    `There is no purge run ${runId}.`,
    "Only recent runs are kept; tidemark.logs shows each log's last purge.",
  );
}
