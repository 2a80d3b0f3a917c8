import { sql } from "drizzle-orm";
import { nameHas, type Page, type PageRequest, readPage } from "../../catalog/reads/paging";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { ALERT_KINDS, type AlertKind } from "./kinds";
import type { Mute } from "./mute";

export interface AlertRow {
  id: number;
  kind: AlertKind;
  subject: string;
  message: string;
  /** A pending alert has yet to last long enough to fire, and a clearing one to stay away long enough. */
  state: "pending" | "firing" | "clearing" | "resolved";
  since: string;
  resolvedAt: string | null;
  mutedUntil: string | null;
}

export interface AlertsRequest extends PageRequest {
  show?: "open" | "resolved";
}

export interface Alerting {
  checkedAt: string | null;
  /** If not, the absence of alerts means nothing. */
  isWatched: boolean;
  mutes: Mute[];
  webhooks: { key: string; lastSentAt: string | null; failures: number; lastError: string | null }[];
}

export function listAlerts(db: Executor, request: AlertsRequest): Promise<Page<AlertRow>> {
  const wanted = request.show === "resolved" ? sql`resolved_at IS NOT NULL` : sql`resolved_at IS NULL`;
  return readPage(db, request, {
    from: sql`tidemark.alerts WHERE ${wanted} AND ${nameHas(sql`subject`, request)}`,
    order:
      request.order === "newest"
        ? sql`coalesce(resolved_at, since) DESC, id DESC`
        : sql`array_position(string_to_array(${ALERT_KINDS.join()}::text, ','), kind), since DESC, id`,
    row: sql`SELECT id, kind, subject, message, since, resolved_at AS "resolvedAt",
                    CASE WHEN resolved_at IS NOT NULL THEN 'resolved' WHEN fired_at IS NULL THEN 'pending'
                         WHEN clear_since IS NULL THEN 'firing' ELSE 'clearing' END AS state,
                    CASE WHEN resolved_at IS NULL THEN tidemark.muted_until(kind, subject, now()) END AS "mutedUntil"
             FROM tidemark.alerts WHERE id = listed.id`,
  });
}

/** Of tidemark.alert_checks. A slow check is followed by a long rest, so the limit runs from when the next was due. */
export const checkIsRecent = sql`next_at > now() - interval '1 minute'`;

export async function readAlerting(db: Executor): Promise<Alerting> {
  const check = await queryRow<Pick<Alerting, "checkedAt" | "isWatched">>(
    db,
    sql`SELECT max(checked_at) AS "checkedAt", coalesce(bool_or(${checkIsRecent}), false) AS "isWatched" FROM tidemark.alert_checks`,
  );
  return {
    ...check,
    mutes: await queryRows(
      db,
      sql`SELECT * FROM tidemark.alert_mutes WHERE until > now() ORDER BY until, id`,
    ),
    webhooks: await queryRows(
      db,
      sql`SELECT key, last_sent_at AS "lastSentAt", failures, last_error AS "lastError" FROM tidemark.alert_webhooks
          WHERE last_seen_at > now() - interval '5 minutes' ORDER BY first_seen_at, key`,
    ),
  };
}
