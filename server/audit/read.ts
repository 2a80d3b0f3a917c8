import { type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { nameHas, type Page, type PageRequest, readPage } from "../catalog/reads/paging";
import { AUDIT_SOURCES } from "../catalog/schema/audit";
import { type Executor, queryRows } from "../database/connect";
import { requireDuration } from "../monitoring/duration";

export const auditFilter = z.object({
  /** Part of the actor, subject or detail. */
  search: z.string().optional(),
  action: z.string().optional(),
  source: z.enum(AUDIT_SOURCES).optional(),
  /** An interval, back from now. */
  within: z.string().optional(),
  /** Times as PostgreSQL reads them. `to` is exclusive. */
  from: z.string().optional(),
  to: z.string().optional(),
  order: z.enum(["newest", "oldest", "actor", "subject"]).optional(),
});

export type AuditRequest = z.output<typeof auditFilter> & Pick<PageRequest, "page" | "pageSize">;

export interface AuditEntry {
  id: number;
  at: string;
  actor: string;
  source: (typeof AUDIT_SOURCES)[number];
  action: string;
  subject: string | null;
  detail: string | null;
}

const ORDERS = {
  newest: sql`at DESC, id DESC`,
  oldest: sql`at, id`,
  actor: sql`actor, at DESC, id DESC`,
  subject: sql`subject, at DESC, id DESC`,
};

export async function listAudit(db: Executor, request: AuditRequest): Promise<Page<AuditEntry>> {
  const { action, source, within, from, to } = request;
  if (within) await requireDuration(db, within, "1 second", "100 years");
  const conditions = [
    nameHas(sql`concat_ws(E'\n', actor, subject, detail)`, request),
    action && sql`action = ${action.trim().toLowerCase()}`,
    source && sql`source = ${source}`,
    within && sql`at >= now() - ${within}::text::interval`,
    from && sql`at >= ${from}::text::timestamptz`,
    to && sql`at < ${to}::text::timestamptz`,
  ].filter(Boolean) as SQL[];
  return readPage(db, request, {
    from: sql`tidemark.audit WHERE ${sql.join(conditions, sql` AND `)}`,
    order: ORDERS[request.order ?? "newest"],
    row: sql`SELECT id, at, actor, source, action, subject, detail FROM tidemark.audit WHERE id = listed.id`,
    isHistory: true,
  });
}

export async function listAuditActions(db: Executor): Promise<string[]> {
  const rows = await queryRows<{ action: string }>(
    db,
    // It hops along the index, where DISTINCT would read every entry.
    sql`WITH RECURSIVE found (action) AS (
          SELECT min(action) FROM tidemark.audit
          UNION ALL
          SELECT (SELECT min(action) FROM tidemark.audit WHERE action > found.action) FROM found WHERE action IS NOT NULL)
        SELECT action FROM found WHERE action IS NOT NULL`,
  );
  return rows.map(({ action }) => action);
}
