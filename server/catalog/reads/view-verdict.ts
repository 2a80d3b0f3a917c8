import { estimated, expectedTime, formatSeconds } from "./format";
import { refusesFast, sentence, type Verdict } from "./verdict-sentences";
import type { ViewRow } from "./views";

type Finding = Omit<Verdict, "key" | "href">;

const cause = (reason: string | null): string | undefined =>
  reason ? sentence(`The cause: ${reason}`) : undefined;

function broken({ name, isIntact, state, stateReason, failure }: ViewRow): Finding {
  const refresh = isIntact ? name : undefined;
  if (state === "unusable")
    return { severity: "bad", headline: `${name} is unusable.`, detail: cause(stateReason), refresh };
  if (failure)
    return {
      severity: "bad",
      headline: `The last refresh of ${name} failed.`,
      detail: cause(failure),
      refresh,
    };
  return {
    severity: "bad",
    headline: `${name} differs from its query.`,
    detail: "A scheduled verify found this. A complete refresh mends it.",
    refresh,
    isComplete: true,
  };
}

function late({
  name,
  lagSeconds,
  inheritedSeconds,
  targetSeconds,
  pendingRows,
  paused,
  isRefreshing,
  stateReason,
}: ViewRow): Finding {
  const details = [
    paused && "It is paused.",
    inheritedSeconds && `${formatSeconds(inheritedSeconds)} of that comes from the views that it reads.`,
    isRefreshing && "A refresh is under way.",
    pendingRows ? `It has ${estimated(pendingRows, "log row")} to read.` : cause(stateReason),
  ];
  return {
    severity: "warn",
    headline:
      targetSeconds === null
        ? `${name} has missed its cron schedule.`
        : `${name} is ${formatSeconds(lagSeconds ?? 0)} behind, past its target of ${formatSeconds(targetSeconds)}.`,
    detail: details.filter(Boolean).join(" "),
    refresh: isRefreshing ? undefined : name,
    isNested: !!inheritedSeconds,
    resume: paused ? name : undefined,
  };
}

function finding(view: ViewRow): Finding {
  const { name, standing, stateReason } = view;
  if (standing === "broken") return broken(view);
  if (standing === "late") return late(view);
  if (standing !== "waiting")
    return {
      severity: "warn",
      headline: `${name} needs a complete refresh.`,
      detail: cause(stateReason),
      refresh: name,
    };
  return {
    severity: "warn",
    headline: `The complete refresh of ${name} waits for approval.`,
    detail: `${expectedTime(view.expectedRebuildMs)} ${cause(stateReason) ?? ""}`.trim(),
    approve: name,
  };
}

/** For a view that needs attention. */
export function viewVerdict(view: ViewRow): Verdict {
  return {
    key: `view ${view.id}`,
    href: `/views/${view.id}`,
    isComplete: refusesFast(view),
    ...finding(view),
  };
}
