import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { type Page, type PageRequest, readPage } from "./paging";

export interface RunningRefresh {
  id: number;
  name: string;
  pid: number;
  startedAt: string;
  seconds: number;
  /** False once it has done its work, and waits only for its caller to commit. */
  isWorking: boolean;
}

export interface Rebuild {
  id: number;
  name: string;
  reason: string;
  isApproved: boolean;
  expectedMs: number | null;
}

export function listRunningRefreshes(db: Executor): Promise<RunningRefresh[]> {
  return queryRows(
    db,
    sql`SELECT view_id AS id, tidemark.view_name(view_id) AS name, pid, started_at AS "startedAt", is_inside AS "isWorking",
               extract(epoch FROM statement_timestamp() - started_at) AS seconds
        FROM tidemark.running_refreshes() ORDER BY started_at, view_id LIMIT 100`,
  );
}

/** The large complete refreshes that wait for approval or for their turn. */
export function listRebuilds(db: Executor, request: PageRequest): Promise<Page<Rebuild>> {
  return readPage(db, request, {
    from: sql`(SELECT q.view_id AS id, q.approved_at FROM tidemark.rebuild_requests q JOIN tidemark.mview_states s USING (view_id)
               WHERE q.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at) AS open`,
    order: sql`approved_at NULLS FIRST, id`,
    row: sql`SELECT view_id AS id, tidemark.view_name(view_id) AS name, reason, approved_at IS NOT NULL AS "isApproved",
                    tidemark.expected_rebuild_ms(view_id) AS "expectedMs"
             FROM tidemark.rebuild_requests WHERE view_id = listed.id`,
    pageSize: 10,
  });
}
