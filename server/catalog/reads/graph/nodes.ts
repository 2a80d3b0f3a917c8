import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../../database/connect";
import type { LogRow } from "../logs";
import { type ViewRow, viewsById } from "../views";

export interface GraphNode {
  oid: number;
  name: string;
  kind: "table" | "view" | "native";
  view?: ViewRow;
  /** A table's log, if it has one. */
  log: Pick<LogRow, "id" | "bytes" | "capAlert" | "captureStoppedAt"> | null;
}

export async function describeNodes(db: Executor, oids: number[]): Promise<GraphNode[]> {
  const nodes = await queryRows<GraphNode & { viewId: number | null }>(
    db,
    sql`WITH shown AS (SELECT c.oid, c.relkind, m.id FROM pg_catalog.pg_class c
                       LEFT JOIN tidemark.mviews m ON m.relation = c.oid AND tidemark.view_relation(m.id) IS NOT NULL
                       WHERE c.oid = ANY (${`{${oids}}`}::oid[])),
             logged AS MATERIALIZED (
               SELECT log_id, tidemark.log_base_table(log_id) AS base
               FROM (SELECT DISTINCT log_id FROM tidemark.mlog_readers WHERE view_id IN (SELECT id FROM shown)) AS read)
        SELECT oid::bigint, tidemark.qualified_name(oid) AS name, id AS "viewId",
               CASE WHEN id IS NOT NULL THEN 'view' WHEN relkind = 'm' THEN 'native' ELSE 'table' END AS kind,
               (SELECT json_build_object('id', l.id, 'bytes', l.bytes, 'capAlert', l.cap_alert, 'captureStoppedAt', l.capture_stopped_at)
                FROM logged JOIN tidemark.logs l ON l.id = logged.log_id WHERE logged.base = shown.oid LIMIT 1) AS log
        FROM shown ORDER BY name`,
  );
  const views = await viewsById(
    db,
    nodes.flatMap(({ viewId }) => viewId ?? []),
  );
  return nodes.map(({ viewId, ...node }) => ({ ...node, view: views.find(({ id }) => id === viewId) }));
}
