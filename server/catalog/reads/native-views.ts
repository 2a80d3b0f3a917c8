import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { nameHas, type Page, type PageRequest, readPage } from "./paging";

export interface NativeView {
  name: string;
  owner: string;
  isPopulated: boolean;
  /** The planner's figures, since asking for the real size would wait behind a REFRESH. */
  estimatedRows: number | null;
  estimatedBytes: number | null;
}

export function listNativeViews(db: Executor, request: PageRequest): Promise<Page<NativeView>> {
  return readPage(db, request, {
    from: sql`(SELECT oid AS id, tidemark.qualified_name(oid) AS name FROM pg_catalog.pg_class
               WHERE relkind = 'm') AS native WHERE ${nameHas(sql`name`, request)}`,
    order: sql`name`,
    row: sql`SELECT tidemark.qualified_name(oid) AS name, relowner::regrole::text AS owner,
                    relispopulated AS "isPopulated",
                    CASE WHEN reltuples >= 0 THEN reltuples::bigint END AS "estimatedRows",
                    CASE WHEN reltuples >= 0 THEN relpages * current_setting('block_size')::bigint END AS "estimatedBytes"
             FROM pg_catalog.pg_class WHERE oid = listed.id`,
    pageSize: 10,
  });
}
