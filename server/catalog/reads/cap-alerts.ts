import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";

export interface CapAlert {
  logId: number;
  table: string;
  isOver: boolean;
  message: string;
  hint: string;
  /** The view whose refresh would free a good part of the log. */
  laggard: string | null;
}

/** As of the last check of the caps, worst first. */
export function listCapAlerts(db: Executor): Promise<CapAlert[]> {
  return queryRows<CapAlert>(
    db,
    sql`SELECT a.log_id AS "logId", tidemark.log_name(a.log_id) AS table, a.is_over AS "isOver", d.message, d.hint,
               tidemark.view_name(a.laggard_id) AS laggard
        FROM tidemark.cap_alerts a JOIN tidemark.mlogs l ON l.id = a.log_id, tidemark.describe_alert(a) AS d
        ORDER BY a.bytes::float8 / a.cap DESC, a.log_id`,
  );
}
