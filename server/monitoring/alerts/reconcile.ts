import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { sqlTime } from "../../maintenance/context";
import type { AlertKind } from "./kinds";

export interface Condition {
  kind: AlertKind;
  subject: string;
  message: string;
}

/** These often pass by themselves, so they fire only once they have lasted. The rest fire at once. */
const PASSING: AlertKind[] = ["lag_past_target", "refresh_failed", "scheduler_silent"];
export const LASTS_MS = 30_000;
export const CLEAR_MS = 60_000;
/** An alert that came back within an hour of its end must stay clear for this long instead. */
export const CLEAR_AFTER_RELAPSE_MS = 900_000;
const HISTORY_KEPT = 20_000;

/** Thousands of alerts arrive at once in a table that the planner knows as empty, and would be joined pair by pair. */
export const EXPECT_MANY = sql`SELECT set_config('enable_nestloop', 'off', true), set_config('jit', 'off', true)`;

/** Moves the alerts of `kinds` on, given all their conditions of now. Other kinds are unknown, and stay as they are. */
export async function reconcile(
  db: Executor,
  nowMs: number,
  kinds: AlertKind[],
  conditions: Condition[],
): Promise<void> {
  const now = sqlTime(nowMs);
  const found = sql`(SELECT DISTINCT ON (kind, subject) * FROM json_to_recordset(${JSON.stringify(conditions)}::json)
                     AS given (kind text, subject text, message text)) AS found`;
  const isOpen = sql`a.resolved_at IS NULL AND a.kind IN ${kinds}`;
  const matches = sql`(a.kind, a.subject) = (found.kind, found.subject)`;
  const isGone = sql`${isOpen} AND NOT EXISTS (SELECT FROM ${found} WHERE ${matches})`;
  const statements = [
    EXPECT_MANY,
    // A lag grows by the second, and rewriting thousands of rows at each check would say nothing new.
    sql`UPDATE tidemark.alerts a SET message = found.message, clear_since = NULL FROM ${found}
        WHERE ${isOpen} AND ${matches} AND (a.clear_since IS NOT NULL
          OR a.message <> found.message AND (a.fired_at IS NULL OR a.kind <> 'lag_past_target'))`,
    sql`INSERT INTO tidemark.alerts (kind, subject, message, since)
        SELECT kind, subject, message, ${now} FROM ${found}
        WHERE NOT EXISTS (SELECT FROM tidemark.alerts a WHERE ${isOpen} AND ${matches})`,
    sql`DELETE FROM tidemark.alerts a WHERE a.fired_at IS NULL AND ${isGone}`,
    sql`UPDATE tidemark.alerts a SET clear_since = ${now} WHERE a.clear_since IS NULL AND ${isGone}`,
    sql`UPDATE tidemark.alerts a SET fired_at = ${now}
        WHERE ${isOpen} AND a.fired_at IS NULL AND (a.kind NOT IN ${PASSING} OR a.since <= ${sqlTime(nowMs - LASTS_MS)})`,
    sql`UPDATE tidemark.alerts a SET resolved_at = ${now}, ended_muted = tidemark.muted_until(a.kind, a.subject, ${now}) IS NOT NULL
        WHERE ${isOpen} AND a.clear_since <= CASE WHEN EXISTS (
          SELECT FROM tidemark.alerts earlier
          WHERE (earlier.kind, earlier.subject) = (a.kind, a.subject) AND earlier.resolved_at > a.since - interval '1 hour')
        THEN ${sqlTime(nowMs - CLEAR_AFTER_RELAPSE_MS)} ELSE ${sqlTime(nowMs - CLEAR_MS)} END`,
    sql`DELETE FROM tidemark.alerts WHERE id = ANY (ARRAY(
          SELECT id FROM tidemark.alerts WHERE resolved_at IS NOT NULL ORDER BY resolved_at DESC OFFSET ${HISTORY_KEPT}))`,
    sql`DELETE FROM tidemark.alert_mutes WHERE until <= ${now}`,
    sql`DELETE FROM tidemark.alert_webhooks WHERE last_seen_at < ${now} - interval '7 days'`,
  ];
  await db.transaction(async (tx) => {
    for (const statement of statements) await tx.execute(statement);
  });
}
