import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { type PurgeRun, readPurgeRun } from "../../logs/purge/read";
import { type Page, type PageRequest, readPage } from "./paging";

/** A log's manual purges, newest first. */
export async function listPurgeRuns(
  db: Executor,
  request: PageRequest & { id: number },
): Promise<Page<PurgeRun>> {
  const page = await readPage<{ id: number }>(db, request, {
    from: sql`tidemark.purge_runs WHERE log_id = ${request.id}::integer`,
    order: sql`id DESC`,
    row: sql`SELECT listed.id`,
    pageSize: 5,
    isHistory: true,
  });
  return { ...page, rows: await Promise.all(page.rows.map(({ id }) => readPurgeRun(db, id))) };
}
