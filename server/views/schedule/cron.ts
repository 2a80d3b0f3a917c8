import { Cron } from "croner";
import { TidemarkError } from "../../errors";

/** The first time after `after` that the expression names; null if there is none. */
export function nextRun(cron: string, timeZone: string, after: number): Date | null {
  return new Cron(cron, { timezone: timeZone, sloppyRanges: true }).nextRun(new Date(after));
}

/** Returns the zone's usual spelling. */
export function checkedTimeZone(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: timeZone.trim() }).resolvedOptions().timeZone;
  } catch {
    throw new TidemarkError(
      "invalid_time_zone",
      `${JSON.stringify(timeZone)} is not a time zone.`,
      "Give an IANA name, such as Europe/Paris or UTC.",
    );
  }
}

/** Returns the expression with single spaces. */
export function checkedCron(text: string): string {
  const cron = text.trim().replace(/\s+/g, " ");
  const invalid = (why: string): TidemarkError =>
    new TidemarkError(
      "invalid_cron",
      `${JSON.stringify(text)} is not a cron schedule: ${why}`,
      'Give minute, hour, day, month and weekday in quotes, such as "0 3 * * *", or a word such as @hourly.',
    );
  // The library would take this for a date, and run once.
  if (cron.includes(":")) throw invalid("it has a colon.");
  let next: Date | null;
  try {
    next = nextRun(cron, "UTC", Date.now());
  } catch (error) {
    throw invalid((error as Error).message.replace(/^Cron\w+: /, ""));
  }
  if (!next) throw invalid("that time never comes.");
  return cron;
}
