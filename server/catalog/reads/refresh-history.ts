import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { type Page, type PageRequest, readPage } from "./paging";

export interface RefreshRecord {
  id: number;
  startedAt: string;
  method: "fast" | "complete";
  reason: string | null;
  success: boolean;
  previousScn: number | null;
  refreshScn: number | null;
  durationMs: number | null;
  logRows: number | null;
  rowsAdded: number | null;
  rowsRemoved: number | null;
}

export function listRefreshes(
  db: Executor,
  request: PageRequest & { id: number },
): Promise<Page<RefreshRecord>> {
  return readPage(db, request, {
    from: sql`tidemark.refresh_stats WHERE view_id = ${request.id}::integer`,
    order: sql`started_at DESC, id DESC`,
    row: sql`SELECT id, started_at AS "startedAt", method, reason, success, refresh_scn AS "refreshScn",
                    duration_ms AS "durationMs", log_rows AS "logRows", rows_added AS "rowsAdded",
                    rows_removed AS "rowsRemoved", previous_scn AS "previousScn"
             FROM tidemark.refresh_stats WHERE id = listed.id`,
    pageSize: 10,
    isHistory: true,
  });
}
