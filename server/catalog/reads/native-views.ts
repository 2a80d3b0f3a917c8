import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { judge } from "../../native/assess/assess";
import type { Verdict } from "../../native/assess/assess-view";
import { type NativeFacts, nativeFacts } from "../../native/facts";
import type { Schedule } from "../../views/schedule/schedule";
import { nameHas, type Page, type PageRequest, readPage } from "./paging";

interface Listed extends NativeFacts {
  /** Its row in tidemark.views, once Tidemark has scheduled, refreshed or adopted it. */
  viewId: number | null;
  /** Why a refresh cannot be CONCURRENTLY, and so makes readers wait. */
  blocksReadersBecause: string | null;
  schedule: (Schedule & { targetSeconds: number | null }) | null;
}

export type NativeView = Listed & Pick<Verdict, "fast" | "reason">;

export async function listNativeViews(db: Executor, request: PageRequest): Promise<Page<NativeView>> {
  // No index finds them, so pg_class is scanned once, and not again for the count.
  const { oids } = await queryRow<{ oids: string }>(
    db,
    sql`SELECT ARRAY(SELECT oid FROM pg_catalog.pg_class WHERE relkind = 'm')::text AS oids`,
  );
  const page = await readPage<Listed>(db, request, {
    from: sql`(SELECT oid AS id, tidemark.qualified_name(oid) AS name, relpages FROM pg_catalog.pg_class
               WHERE oid = ANY (${oids}::oid[])) AS native WHERE ${nameHas(sql`name`, request)}`,
    order: request.order === "largest" ? sql`relpages DESC, name` : sql`name`,
    row: sql`SELECT ${nativeFacts}, tidemark.native_id(c.oid) AS "viewId",
                    tidemark.concurrent_obstacle(c.oid) AS "blocksReadersBecause",
                    (SELECT json_build_object('targetLag', target_lag::text, 'targetSeconds', extract(epoch FROM target_lag),
                                              'cron', cron, 'timeZone', time_zone)
                     FROM tidemark.mviews WHERE id = (SELECT tidemark.native_id(c.oid))) AS schedule
             FROM pg_catalog.pg_class c WHERE c.oid = listed.id`,
    pageSize: 10,
  });
  const rows: NativeView[] = [];
  for (const view of page.rows) {
    const { fast, reason } = await judge(db, view);
    rows.push({ ...view, fast, reason });
  }
  return { ...page, rows };
}
