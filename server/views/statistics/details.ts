import { sql } from "drizzle-orm";
import type { RefreshRecord } from "../../catalog/reads/refresh-history";
import { type Executor, queryRows } from "../../database/connect";

export interface TableChanges {
  table: string;
  inserts: number;
  updates: number;
  deletes: number;
  /** Before condensing; an update is two rows. */
  logRows: number;
  condensedRows: number;
}

export interface RefreshStatement {
  statement: string;
  durationMs: number;
  /** Rows produced or written; null for a complete refresh. */
  rows: number | null;
  /** Null for a write, which finds its rows by their address. */
  plan: string | null;
}

export interface RefreshDetails {
  /** Empty for a complete or failed refresh. */
  changes: TableChanges[];
  /** Empty below level ADVANCED. */
  statements: RefreshStatement[];
}

/** What a row of tidemark.refresh_stats holds beyond its own columns. */
export async function readRefreshDetails(db: Executor, refreshId: number | null): Promise<RefreshDetails> {
  return {
    changes: await queryRows<TableChanges>(
      db,
      sql`SELECT table_name AS table, inserts, updates, deletes, log_rows AS "logRows", condensed_rows AS "condensedRows"
          FROM tidemark.refresh_changes WHERE refresh_id = ${refreshId}::bigint ORDER BY table_name`,
    ),
    statements: await queryRows<RefreshStatement>(
      db,
      sql`SELECT statement, duration_ms AS "durationMs", row_count AS rows, plan
          FROM tidemark.refresh_statements WHERE refresh_id = ${refreshId}::bigint ORDER BY step`,
    ),
  };
}

export type LastRecord = Pick<
  RefreshRecord,
  "id" | "startedAt" | "method" | "success" | "reason" | "refreshScn" | "durationMs"
>;

export async function readLastRecord(db: Executor, viewId: number): Promise<LastRecord | null> {
  const [last] = await queryRows<LastRecord>(
    db,
    sql`SELECT id, started_at AS "startedAt", method, success, reason, refresh_scn AS "refreshScn", duration_ms AS "durationMs"
        FROM tidemark.refresh_stats WHERE view_id = ${viewId} ORDER BY started_at DESC LIMIT 1`,
  );
  return last ?? null;
}
