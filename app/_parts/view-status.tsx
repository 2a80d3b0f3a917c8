import clsx from "clsx";
import type { ReactNode } from "react";
import { Meter } from "@/components/ui/meter";
import { Badge, TONE_TEXT, type Tone } from "@/components/ui/tone";
import { Value } from "@/components/ui/values";
import { formatSeconds } from "@/server/catalog/reads/format";
import type { ViewRow, ViewState } from "@/server/catalog/reads/views";

const STATES: Record<ViewState, [Tone, string]> = {
  fresh: ["good", "Fresh"],
  stale: ["neutral", "Stale"],
  refreshing: ["neutral", "Refreshing"],
  "needs complete refresh": ["warn", "Needs complete refresh"],
  unusable: ["bad", "Unusable"],
  unknown: ["neutral", "Unknown"],
};

function standing(view: ViewRow): [Tone, string] {
  const { state, standing, failure } = view;
  if (state === "unusable") return STATES.unusable;
  if (standing === "broken") return ["bad", failure ? "Refresh failed" : "Differs"];
  if (standing === "waiting") return ["warn", "Awaits approval"];
  if (state === "refreshing" || state === "needs complete refresh") return STATES[state];
  if (standing === "late") return ["warn", view.cron ? "Overdue" : "Past target"];
  if (standing === "paused") return ["neutral", "Paused"];
  return standing === "on target" && state === "stale" ? ["good", "On target"] : STATES[state];
}

export function StateBadge({ view }: { view: ViewRow }): ReactNode {
  const [tone, title] = standing(view);
  return (
    <span title={view.failure ?? view.stateReason ?? undefined}>
      <Badge tone={tone}>
        {title}
        {view.paused && view.standing !== "paused" && ", paused"}
      </Badge>
    </span>
  );
}

export function scheduleText({
  targetSeconds,
  cron,
  timeZone,
}: Pick<ViewRow, "targetSeconds" | "cron" | "timeZone">): string {
  if (cron) return `${cron} (${timeZone})`;
  return targetSeconds === null ? "on demand" : `target ${formatSeconds(targetSeconds)}`;
}

export function methodText({ kind, refreshMethod, realTime }: ViewRow): string {
  if (kind !== "maintained") return kind === "native" ? "Native" : "Adopted";
  return `${refreshMethod.toUpperCase()}${realTime ? ", real-time" : ""}`;
}

export function LagAgainstTarget({ view }: { view: ViewRow }): ReactNode {
  const { lagSeconds, targetSeconds } = view;
  const isLate = (lagSeconds ?? 0) > (targetSeconds ?? Infinity);
  return (
    <span className="flex items-center gap-2">
      <span className={clsx("text-right md:min-w-14", isLate && "font-medium text-warn")}>
        <Value of={lagSeconds} format={formatSeconds} />
      </span>
      <Meter
        fraction={targetSeconds ? (lagSeconds ?? 0) / targetSeconds : 0}
        className={clsx(
          "w-16 max-md:hidden",
          isLate ? TONE_TEXT.warn : "text-accent",
          !targetSeconds && "invisible",
        )}
      />
      <span className="text-muted text-xs">
        {scheduleText(view)}
        {!!view.inheritedSeconds && `; ${formatSeconds(view.inheritedSeconds)} inherited`}
      </span>
    </span>
  );
}
