import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";

/** What one transaction did to one table. */
export interface PendingTask {
  /** Null for a timestamp log, which does not tell transactions apart. */
  xid: string | null;
  tableName: string;
  firstChangeAt: string;
  logRows: number;
  inserts: number;
  updates: number;
  deletes: number;
  status: "pending" | "in progress";
}

export interface PendingTasks {
  /** The oldest. */
  tasks: PendingTask[];
  transactions: number;
  tables: string[];
  /** Null if the view holds no log. Estimated for a large log. */
  logRows: number | null;
  /** Only the start of a log was read, so there are more transactions than were counted. */
  hasMore: boolean;
  /** Over the view's last hundred recorded refreshes: the log rows read, and how many were left to apply. */
  condensing: { refreshes: number; logRows: number; condensedRows: number };
}

export function readPendingTasks(db: Executor, viewId: number, limit = 50): Promise<PendingTasks> {
  return queryRow(
    db,
    sql`WITH task AS MATERIALIZED (
          SELECT t.* FROM (SELECT tidemark.view_relation(${viewId}::integer) AS relation OFFSET 0) AS v,
                          LATERAL (SELECT * FROM tidemark.pending_tasks(v.relation) WHERE v.relation IS NOT NULL OFFSET 0) AS t)
        SELECT (SELECT coalesce(json_agg(oldest), '[]') FROM (
                  SELECT xid, table_name AS "tableName", first_change_at AS "firstChangeAt", log_rows AS "logRows",
                         inserts, updates, deletes, status
                  FROM task ORDER BY first_change_at, table_name LIMIT ${limit}::integer) AS oldest) AS tasks,
               count(DISTINCT coalesce(xid, '0')) AS transactions,
               coalesce(json_agg(DISTINCT table_name), '[]') AS tables,
               tidemark.pending_rows(${viewId}::integer) AS "logRows",
               coalesce(bool_or(is_partial), false) AS "hasMore",
               (SELECT json_build_object('refreshes', refreshes, 'logRows', log_rows, 'condensedRows', condensed_rows)
                FROM tidemark.condensing(${viewId}::integer)) AS condensing
        FROM task`,
  );
}
