import { eq, type SQL, sql } from "drizzle-orm";
import { alertWebhooks } from "../../catalog/schema/monitoring";
import { type Executor, queryRows } from "../../database/connect";
import { type Context, sqlTime } from "../../maintenance/context";
import { exclusively } from "../../maintenance/exclusively";
import { composeMessage, type News, type Sender } from "./message";
import { EXPECT_MANY } from "./reconcile";
import { post, type Refusal, retryDelayMs, type Webhook } from "./webhook";

/** News waits this long for more, which is longer than from one check to the next, but no longer than the gap. */
export const SETTLE_MS = 15_000;
/** Between two messages to one webhook. */
export const GAP_MS = 60_000;

type Untold = News & { id: number; at: string };

/**
 * There is no queue: what is to be sent is how the alerts differ from what this webhook was told.
 * A database that can be asked is not lost, so of an outage only the end is sent from here.
 */
function untold(tx: Executor, key: string, now: SQL): Promise<Untold[]> {
  return queryRows(
    tx,
    sql`SELECT id, kind, subject, message, coalesce(resolved_at, fired_at) AS at,
               CASE WHEN resolved_at IS NULL THEN 'firing' WHEN key = ANY (told_firing) THEN 'resolved' ELSE 'passed' END AS change
        FROM tidemark.alerts, tidemark.alert_webhooks
        WHERE key = ${key} AND fired_at IS NOT NULL AND CASE
          WHEN key = ANY (CASE WHEN resolved_at IS NULL THEN told_firing ELSE told_resolved END) THEN false
          WHEN resolved_at IS NULL AND kind = 'database_lost' THEN false
          WHEN resolved_at IS NOT NULL AND key <> ALL (told_firing)
           AND (ended_muted OR resolved_at < greatest(first_seen_at, ${now} - interval '1 day')) THEN false
          ELSE tidemark.muted_until(kind, subject, ${now}) IS NULL END
        ORDER BY at, subject`,
  );
}

/** The message is out, so this waits for a check that holds these rows; giving up would send it again. */
async function markTold(tx: Executor, key: string, news: Untold[]): Promise<void> {
  const told = JSON.stringify(news.map(({ id, change }) => ({ id, change })));
  await tx.execute(EXPECT_MANY);
  await tx.execute(sql`SET LOCAL lock_timeout = 0`);
  await tx.execute(sql`SELECT pg_advisory_xact_lock(hashtextextended('tidemark alerts told', 0))`);
  await tx.execute(sql`
    UPDATE tidemark.alerts a
    SET told_firing = array_append(array_remove(told_firing, ${key}::text), ${key}::text),
        told_resolved = CASE change WHEN 'firing' THEN told_resolved ELSE array_append(told_resolved, ${key}::text) END
    FROM json_to_recordset(${told}::json) AS told (id bigint, change text) WHERE a.id = told.id`);
}

function hasSettled(news: Untold[], now: number): boolean {
  const age = (item?: Untold): number => (item ? now - Date.parse(item.at) : 0);
  return age(news.at(-1)) >= SETTLE_MS || age(news[0]) >= GAP_MS;
}

/** Sends a webhook its news, if that is due and no other server is at it. Undefined if nothing was tried. */
export function deliver(
  { db, clock }: Context,
  sender: Sender,
  webhook: Webhook,
): Promise<"sent" | Refusal | undefined> {
  const { key } = webhook;
  return exclusively(db, `alerts to ${key}`, async (tx) => {
    const now = await clock.now(tx);
    const [known] = await tx.select().from(alertWebhooks).where(eq(alertWebhooks.key, key));
    const save = (state: Partial<typeof alertWebhooks.$inferInsert>): Promise<unknown> => {
      const set = { ...state, lastSeenAt: new Date(now) };
      const values = { key, firstSeenAt: new Date(now), ...set };
      return tx.insert(alertWebhooks).values(values).onConflictDoUpdate({ target: alertWebhooks.key, set });
    };
    const isDue = known && (known.nextSendAt?.getTime() ?? 0) <= now;
    const news = isDue ? await untold(tx, key, sqlTime(now)) : [];
    if (!known || !hasSettled(news, now)) {
      if (!known || now - known.lastSeenAt.getTime() >= GAP_MS) await save({});
      return undefined;
    }
    // Nothing has been written yet, so a slow receiver holds back no purge.
    const refusal = await post(webhook, composeMessage(sender, news));
    if (refusal) {
      const nextSendAt = new Date(now + retryDelayMs(known.failures, refusal));
      await save({ failures: known.failures + 1, lastError: refusal.reason, nextSendAt });
      return refusal;
    }
    await markTold(tx, key, news);
    await save({
      failures: 0,
      lastError: null,
      lastSentAt: new Date(now),
      nextSendAt: new Date(now + GAP_MS),
    });
    return "sent";
  });
}
