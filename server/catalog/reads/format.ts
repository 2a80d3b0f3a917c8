import prettyBytes from "pretty-bytes";
import prettyMs from "pretty-ms";

// Verdicts and pages share these, so this file must stay fit for the browser.

/** Binary, as PostgreSQL and so every cap counts them. */
export const formatBytes = (bytes: number, signed = false): string =>
  prettyBytes(bytes, { binary: true, signed }).trim();

export const formatCount = (count: number): string => Math.round(count).toLocaleString("en");

/** From these counts on, what is polled is estimated. tidemark.count_log() has the first too. */
export const MOST_ROWS_COUNTED = 10_000;
export const MOST_RECORDS_COUNTED = 1000;

export const formatEstimate = (count: number, mostCounted = MOST_ROWS_COUNTED): string =>
  count < mostCounted ? formatCount(count) : `about ${formatCount(Number(count.toPrecision(3)))}`;

/** The largest unit and the next, so three days and five seconds are "3d". */
export function formatSeconds(seconds: number): string {
  const unit = seconds >= 86_400 ? 3600 : seconds >= 3600 ? 60 : 1;
  return seconds < 0.5 ? "0s" : prettyMs(Math.round(seconds / unit) * unit * 1000, { unitCount: 2 });
}

export const formatMs = (ms: number): string =>
  ms < 10 ? `${Number(ms.toFixed(1))}ms` : prettyMs(Math.round(ms), { unitCount: 2 });

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const estimated = (count: number, noun: string): string =>
  count === 1 ? counted(count, noun) : `${formatEstimate(count)} ${noun}s`;

export const formatRetention = (days: number): string =>
  days === -1 ? "Never purged" : counted(days, "day");

export const TASK_TITLES = {
  log_purge: "Log purge",
  statistics_retention: "Statistics retention",
  log_maintenance: "Log maintenance",
};

export const formatGrowth = (bytesPerHour: number): string =>
  `${formatBytes(Math.round(bytesPerHour), true)}/h`;

export const LOG_KIND_TITLES = { "commit-scn": "Commit-SCN", timestamp: "Timestamp" };

export const expectedTime = (ms: number | null): string =>
  ms === null ? "How long it will take is unknown." : `It is expected to take ${formatMs(ms)}.`;
