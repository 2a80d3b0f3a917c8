import { sql } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { settings } from "../../catalog/schema/settings";
import { type Database, type Executor, queryRow } from "../../database/connect";
import { TidemarkError } from "../../errors";

/** Days of refresh history: -1 never purges it, and null inherits the system default. */
export type RetentionPeriod = number | null;

const NEVER = -1;
const MAX_DAYS = 365_000;

function invalidRetention(shown: string): TidemarkError {
  return new TidemarkError(
    "invalid_retention",
    `${shown} is not a retention period.`,
    `Give whole days from 1 to ${MAX_DAYS}, "never" (or -1) to keep all refresh history, or "default".`,
  );
}

function checked(days: RetentionPeriod): RetentionPeriod {
  if (days === null || days === NEVER || (Number.isInteger(days) && days >= 1 && days <= MAX_DAYS))
    return days;
  throw invalidRetention(`${days} days`);
}

/** Reads "30", "30d", "30 days", "-1", "never" or "default", in any case. */
export function parseRetention(text: string): RetentionPeriod {
  const typed = text.trim().toLowerCase();
  if (typed === "never") return NEVER;
  if (typed === "default") return null;
  const days = /^(-?\d+)\s*(?:d|days?)?$/.exec(typed)?.[1];
  if (days === undefined) throw invalidRetention(JSON.stringify(text));
  return checked(Number(days));
}

export async function setRetention(db: Executor, name: string, days: RetentionPeriod): Promise<void> {
  await db.execute(sql`SELECT tidemark.set_retention(${name}::text::regclass, ${checked(days)}::integer)`);
}

/** How many of the view's refresh records the next statistics round would delete under this period. */
export async function previewRetention(db: Database, name: string, days: RetentionPeriod): Promise<number> {
  const { records } = await queryRow<{ records: number }>(
    db,
    sql`WITH target AS MATERIALIZED (
          SELECT tidemark.view_id(${name}::text::regclass) AS id,
                 tidemark.retention_cutoff(${checked(days)}::integer, now()) AS cutoff)
        SELECT (SELECT count(*) FROM tidemark.refresh_stats WHERE view_id = target.id AND started_at < cutoff) AS records
        FROM target`,
  );
  return records;
}

/** Sets the period of every view that has none of its own. */
export async function setDefaultRetention(db: Executor, days: RetentionPeriod): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.update(settings).set({ defaultRetentionPeriod: checked(days) ?? sql`DEFAULT` });
    await writeAudit(tx, "retention", null, `default_retention_period = ${days ?? "default"}`);
  });
}
