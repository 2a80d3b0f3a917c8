import type { SchedulerStatus } from "../../maintenance/refresher/liveness";
import type { RoundLog } from "../../maintenance/rounds/round-log";
import type { CapAlert } from "./cap-alerts";
import { estimated, formatBytes, formatSeconds, TASK_TITLES } from "./format";
import type { LogRow } from "./logs";
import type { ViewRow } from "./views";

export const SEVERITIES = ["bad", "warn", "neutral", "good"] as const;

export interface Verdict {
  key: string;
  severity: (typeof SEVERITIES)[number];
  headline: string;
  detail?: string;
  /** The moment that the detail gives as an age. */
  at?: string;
  /** The page that says more. */
  href: string;
  /** The view whose refresh would help. */
  refresh?: string;
  /** That refresh must be asked to be complete. */
  isComplete?: boolean;
  /** That refresh must begin with the views that it reads. */
  isNested?: boolean;
  /** The view that could be released instead. */
  release?: string;
  /** The view whose complete refresh waits. */
  approve?: string;
  /** The view that is paused. */
  resume?: string;
  /** The table whose capture is stopped. */
  resumeCapture?: string;
  resumeScheduler?: boolean;
  /** The log that could be purged. */
  purge?: { id: number; table: string };
}

/** Nothing will refresh a view without a target, so after this long its hold on a log deserves a look. */
const ON_DEMAND_PATIENCE_SECONDS = 60;

export const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

/** A FAST view fails where a FORCE view would run its whole query, so the DBA has to ask for that. */
export const refusesFast = ({ refreshMethod, state, lastRefreshAt }: ViewRow): boolean =>
  refreshMethod === "fast" && state === "needs complete refresh" && lastRefreshAt !== null;

function growth({ bytesPerHour }: LogRow): string {
  if (bytesPerHour === null || bytesPerHour < 1000) return "";
  return ` and grows ${formatBytes(bytesPerHour)} an hour`;
}

export function logVerdict(log: LogRow, holder: ViewRow | undefined, sizeTarget: number): Verdict {
  const { id, table } = log;
  const about = { key: `log ${id}`, href: `/logs/${id}`, purge: { id, table } };
  const size = formatBytes(log.bytes);
  if (!log.tableExists) {
    return { ...about, severity: "warn", headline: `${table} is gone, and its log of ${size} is left over.` };
  }
  const isOversize = log.bytes > sizeTarget;
  const isBehind = holder !== undefined && holder.state !== "fresh";
  const isHeldLong =
    isBehind &&
    (holder.cron
      ? holder.standing === "late"
      : (holder.lagSeconds ?? 0) > (holder.targetSeconds ?? ON_DEMAND_PATIENCE_SECONDS));
  const isOnTarget = isBehind && !isHeldLong && holder.lagSeconds !== null && holder.targetSeconds !== null;
  const details = [
    isOversize && `That is past the size target of ${formatBytes(sizeTarget)}.`,
    isBehind
      ? `${holder.name} holds it, last refreshed ${formatSeconds(holder.refreshedSecondsAgo ?? 0)} ago.`
      : `It has ${estimated(log.rowCount, "row")}, and ${holder ? `${holder.name}, which sets its watermark, is fresh` : "no view holds it"}.`,
    isBehind &&
      holder.targetSeconds === null &&
      `That view is refreshed ${holder.cron ? "on a cron schedule" : "only on demand"}.`,
    isBehind && holder.paused && "That view is paused.",
    isOnTarget && "That view is within its target lag.",
  ];
  return {
    ...about,
    severity: isOversize ? "bad" : isHeldLong ? "warn" : "neutral",
    headline: `The log of ${table} is ${size}${growth(log)}.`,
    detail: details.filter(Boolean).join(" "),
    at: (isBehind && holder.lastRefreshAt) || undefined,
    refresh: isBehind && (isOversize || !isOnTarget) ? holder.name : undefined,
    isComplete: holder && refusesFast(holder),
  };
}

export function capVerdict({ logId, table, isOver, message, hint, laggard }: CapAlert): Verdict {
  return {
    key: `log ${logId}`,
    severity: isOver ? "bad" : "warn",
    headline: message,
    detail: hint,
    href: `/logs/${logId}`,
    refresh: laggard ?? undefined,
    release: laggard ?? undefined,
    purge: { id: logId, table },
  };
}

export function roundVerdict(
  round: Pick<RoundLog, "task" | "status" | "errorCode" | "errorMessage">,
): Verdict {
  const failed = round.status === "fail";
  return {
    key: `task ${round.task}`,
    severity: failed ? "bad" : "warn",
    headline: `The last ${TASK_TITLES[round.task].toLowerCase()} round ${failed ? "failed" : "met an error"}.`,
    detail: sentence(round.errorMessage ?? round.errorCode ?? "No cause was recorded"),
    href: `/rounds?task=${round.task}`,
  };
}

export function captureVerdict({ id, table }: Pick<LogRow, "id" | "table">): Verdict {
  return {
    key: `log ${id}`,
    severity: "bad",
    headline: `Capture of ${table} is stopped.`,
    detail: "Its writes are not logged, so its views cannot be refreshed fast.",
    href: `/logs/${id}`,
    resumeCapture: table,
  };
}

/** Undefined while the scheduler is at work. */
export function schedulerVerdict({ isAlive, isPaused }: SchedulerStatus): Verdict | undefined {
  const about = { key: "scheduler", href: "/scheduler" };
  const effect = "Views are refreshed only on demand, and their logs grow.";
  if (!isAlive) {
    const detail = `${effect} The output of tidemark serve gives the cause.`;
    return { ...about, severity: "bad", headline: "No scheduler is running.", detail };
  }
  if (!isPaused) return undefined;
  return {
    ...about,
    severity: "warn",
    headline: "The scheduler is paused.",
    detail: effect,
    resumeScheduler: true,
  };
}
