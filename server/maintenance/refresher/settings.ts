import { sql } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { type Database, type Executor, queryRow } from "../../database/connect";
import type { PolicyField } from "../../logs/policy/fields";
import { type PolicyChanges, type PolicyValue, settingsJson, updateFields } from "../../logs/policy/policy";
import { count, milliseconds, type ValueKind } from "../../logs/policy/typed-values";
import { checkedCron, checkedTimeZone } from "../../views/schedule/cron";

const checkedText = (expected: string, check: (text: string) => string | null): ValueKind => ({
  expected,
  parse: (text) => sql`${check(text)}::text`,
  show: (value) => value,
});

const longTime = (expected: string): ValueKind => ({
  ...milliseconds(expected),
  show: (value) => sql`(
    SELECT ${value} / unit.ms || unit.name
    FROM (VALUES (86400000, 'd'), (3600000, 'h'), (60000, ' min'), (1000, 's'), (1, ' ms')) AS unit (ms, name)
    WHERE ${value} % unit.ms = 0 ORDER BY unit.ms DESC LIMIT 1)`,
});

/** Columns of tidemark.settings. */
export const SCHEDULER_FIELDS = {
  parallel: {
    column: "refresh_parallel",
    kind: count("2 to 6"),
    meaning: "how many refreshes all servers run at once; one place is kept for quick views",
  },
  timeout: {
    column: "refresh_timeout_ms",
    kind: longTime("a duration of up to 24 days, such as 10 min"),
    meaning: "how long a scheduled refresh may take",
  },
  busySessions: {
    column: "busy_sessions",
    kind: count("a whole number, at least 1"),
    meaning: "the average number of active sessions at which the database counts as busy",
  },
  largeRebuild: {
    column: "large_rebuild_ms",
    kind: longTime("a duration of up to 24 days, such as 1 min"),
    meaning: "the expected time from which an unplanned complete refresh waits for approval or the window",
  },
  window: {
    column: "window_cron",
    kind: checkedText("a cron schedule, or none", (text) =>
      /^(none|off)$/i.test(text) ? null : checkedCron(text),
    ),
    meaning: 'when the maintenance window opens, such as "0 2 * * *", or none',
    unset: "none",
  },
  windowLength: {
    column: "window_length_ms",
    kind: longTime("a duration of up to 24 days, such as 2h"),
    meaning: "for how long complete refreshes may then start",
  },
  timeZone: {
    column: "window_time_zone",
    kind: checkedText("a time zone", checkedTimeZone),
    meaning: "the window's time zone",
  },
} satisfies Record<string, PolicyField>;

export type SchedulerSetting = keyof typeof SCHEDULER_FIELDS;
export type SchedulerSettings = Record<SchedulerSetting, PolicyValue>;

export async function readSchedulerSettings(db: Executor): Promise<SchedulerSettings> {
  const query = sql`SELECT ${settingsJson(SCHEDULER_FIELDS)} AS settings FROM tidemark.settings effective, tidemark.settings own`;
  return (await queryRow<{ settings: SchedulerSettings }>(db, query)).settings;
}

/** All of the changes or none. Pausing lets the refreshes that are under way finish. */
export function setSchedulerSettings(
  db: Database,
  { paused, ...changes }: PolicyChanges<SchedulerSetting> & { paused?: boolean },
): Promise<SchedulerSettings> {
  return db.transaction(async (tx) => {
    const changed = [
      await updateFields(tx, sql`tidemark.settings`, sql`singleton`, SCHEDULER_FIELDS, changes),
    ];
    if (paused !== undefined) {
      await tx.execute(sql`UPDATE tidemark.settings SET scheduler_paused = ${paused}::boolean`);
      changed.push(`scheduler_paused = ${paused}`);
    }
    await writeAudit(tx, "scheduler", null, changed.filter(Boolean).join(", "));
    return readSchedulerSettings(tx);
  });
}
