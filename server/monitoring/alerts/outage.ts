import { sql } from "drizzle-orm";
import { type Database, queryRow } from "../../database/connect";
import { describeError } from "../../errors";
import { answerWithin } from "../answer-within";
import { composeMessage, type Sender } from "./message";
import { LASTS_MS } from "./reconcile";
import { post, retryDelayMs, type Webhook } from "./webhook";

const ANSWER_WITHIN_MS = 10_000;
/** The watcher may have gone down with the database, so in the end the other servers speak up too. */
export const STAND_BY_MS = 900_000;

/** What the database last said, since it cannot be asked when it matters. */
interface Memory {
  isWatcher: boolean;
  mutedForMs: number;
  /** The webhooks that know of an outage which has yet to be resolved. */
  told: string[];
}

interface Outage {
  since: number;
  message: string;
  hasFired: boolean;
  retries: Map<string, { failures: number; at: number }>;
}

/**
 * Tells the webhooks that the database is lost. Servers cannot agree on that through the database, so the one
 * that held the watch does it. Afterwards the outage is recorded, and is resolved as any other alert is.
 */
export class OutageWatch {
  private memory: Memory = { isWatcher: true, mutedForMs: 0, told: [] };
  private rememberedAt = 0;
  private outage?: Outage;

  constructor(
    private readonly db: Database,
    private readonly watcher: string,
    private readonly sender: Sender,
    private readonly webhooks: Webhook[],
  ) {}

  async look(now: number): Promise<void> {
    try {
      await answerWithin(ANSWER_WITHIN_MS, this.db.execute(sql`SELECT`));
    } catch (error) {
      // The code alone: the message may name the host or the role.
      const message = `It cannot be reached (${describeError(error).code}).`;
      this.outage ??= { since: now, message, hasFired: false, retries: new Map() };
      return this.announce(this.outage, now);
    }
    if (!this.outage?.hasFired) this.outage = undefined;
    // A catalog that is missing or locked is no outage, and the check reports it.
    await answerWithin(ANSWER_WITHIN_MS, this.catchUp(now)).catch(() => undefined);
  }

  private async announce(outage: Outage, now: number): Promise<void> {
    const { isWatcher, mutedForMs, told } = this.memory;
    // Every server records it afterwards, in case the watcher was not there to see it.
    outage.hasFired = now - outage.since >= LASTS_MS;
    if (now - outage.since < (isWatcher ? LASTS_MS : STAND_BY_MS)) return;
    if (now < this.rememberedAt + mutedForMs) return;
    const news = { kind: "database_lost", subject: "", message: outage.message, change: "firing" } as const;
    const tell = async (webhook: Webhook): Promise<void> => {
      const { failures, at } = outage.retries.get(webhook.key) ?? { failures: 0, at: now };
      if (told.includes(webhook.key) || now < at) return;
      const refusal = await post(webhook, composeMessage(this.sender, [news]));
      if (!refusal) told.push(webhook.key);
      else
        outage.retries.set(webhook.key, {
          failures: failures + 1,
          at: now + retryDelayMs(failures, refusal),
        });
    };
    await Promise.all(this.webhooks.map(tell));
  }

  private async catchUp(now: number): Promise<void> {
    if (this.outage) {
      const since = sql`now() - ${now - this.outage.since}::float8 * interval '1 ms'`;
      await this.db.execute(sql`
        INSERT INTO tidemark.alerts AS a (kind, subject, message, since, fired_at, told_firing)
        VALUES ('database_lost', '', ${this.outage.message}, ${since}, ${since},
                ARRAY(SELECT json_array_elements_text(${JSON.stringify(this.memory.told)}::json)))
        ON CONFLICT (kind, subject) WHERE resolved_at IS NULL
        DO UPDATE SET clear_since = NULL, told_firing = ARRAY(SELECT DISTINCT unnest(a.told_firing || excluded.told_firing))`);
      this.outage = undefined;
    }
    this.memory = await queryRow<Memory>(
      this.db,
      sql`SELECT NOT EXISTS (SELECT FROM tidemark.alert_checks WHERE watcher <> ${this.watcher}) AS "isWatcher",
                 coalesce(1000 * extract(epoch FROM tidemark.muted_until('database_lost', '', now()) - now()), 0) AS "mutedForMs",
                 coalesce((SELECT to_json(told_firing) FROM tidemark.alerts WHERE kind = 'database_lost' AND resolved_at IS NULL), '[]') AS told`,
    );
    this.rememberedAt = now;
  }
}
