import type { RoundLog } from "../../maintenance/rounds/round-log";
import type { CapAlert } from "./cap-alerts";
import { counted, formatBytes, formatSeconds, TASK_TITLES } from "./format";
import type { LogRow } from "./logs";
import type { ViewRow } from "./views";

export const SEVERITIES = ["bad", "warn", "neutral", "good"] as const;

export interface Verdict {
  key: string;
  severity: (typeof SEVERITIES)[number];
  headline: string;
  detail?: string;
  /** The page that says more. */
  href: string;
  /** The view whose refresh would help. */
  refresh?: string;
  /** The view that could be released instead. */
  release?: string;
  /** The log that could be purged. */
  purge?: { id: number; table: string };
}

/** Nothing will refresh a view without a target, so after this long its hold on a log deserves a look. */
const ON_DEMAND_PATIENCE_SECONDS = 60;

const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

/** For a view that has some trouble. */
export function viewVerdict(view: ViewRow): Verdict {
  const { name, state, stateReason, failure, lagSeconds, targetSeconds, pendingRows } = view;
  const about = { key: `view ${view.id}`, href: `/views/${view.id}` };
  const why = stateReason ? sentence(`The cause: ${stateReason}`) : undefined;
  if (state === "unusable")
    return { ...about, severity: "bad", headline: `${name} is unusable.`, detail: why };
  const fixable = { ...about, refresh: name };
  if (failure) {
    return {
      ...fixable,
      severity: "bad",
      headline: `The last refresh of ${name} failed.`,
      detail: sentence(failure),
    };
  }
  if (lagSeconds !== null && targetSeconds !== null && lagSeconds > targetSeconds) {
    return {
      ...fixable,
      severity: "warn",
      headline: `${name} is ${formatSeconds(lagSeconds)} behind, past its target of ${formatSeconds(targetSeconds)}.`,
      detail: pendingRows ? `It has ${counted(pendingRows, "log row")} to read.` : why,
    };
  }
  return { ...fixable, severity: "warn", headline: `${name} needs a complete refresh.`, detail: why };
}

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
    isBehind && (holder.lagSeconds ?? 0) > (holder.targetSeconds ?? ON_DEMAND_PATIENCE_SECONDS);
  const isOnTarget = isBehind && !isHeldLong && holder.lagSeconds !== null && holder.targetSeconds !== null;
  const details = [
    isOversize && `That is past the size target of ${formatBytes(sizeTarget)}.`,
    isBehind
      ? `${holder.name} holds it, last refreshed ${formatSeconds(holder.refreshedSecondsAgo ?? 0)} ago.`
      : `It has ${counted(log.rowCount, "row")}, and ${holder ? `${holder.name}, which sets its watermark, is fresh` : "no view holds it"}.`,
    isBehind && holder.targetSeconds === null && "That view is refreshed only on demand.",
    isOnTarget && "That view is within its target lag.",
  ];
  return {
    ...about,
    severity: isOversize ? "bad" : isHeldLong ? "warn" : "neutral",
    headline: `The log of ${table} is ${size}${growth(log)}.`,
    detail: details.filter(Boolean).join(" "),
    refresh: isBehind && (isOversize || !isOnTarget) ? holder.name : undefined,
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
