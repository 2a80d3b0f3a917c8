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

const isLate = ({ lagSeconds, targetSeconds }: ViewRow): boolean =>
  (lagSeconds ?? 0) > (targetSeconds ?? Infinity);

function standing(view: ViewRow): [Tone, string] {
  if (view.failure && view.state !== "unusable") return ["bad", "Refresh failed"];
  if (isLate(view) && (view.state === "stale" || view.state === "unknown")) return ["warn", "Past target"];
  if (view.state === "stale" && view.lagSeconds !== null && view.targetSeconds !== null)
    return ["good", "On target"];
  return STATES[view.state];
}

export function StateBadge({ view }: { view: ViewRow }): ReactNode {
  const [tone, title] = standing(view);
  return (
    <span title={view.failure ?? view.stateReason ?? undefined}>
      <Badge tone={tone}>{title}</Badge>
    </span>
  );
}

export function targetText({ targetSeconds }: ViewRow): string {
  return targetSeconds === null ? "on demand" : `target ${formatSeconds(targetSeconds)}`;
}

export function LagAgainstTarget({ view }: { view: ViewRow }): ReactNode {
  const { lagSeconds, targetSeconds } = view;
  return (
    <span className="flex items-center gap-2">
      <span className={clsx("text-right md:min-w-14", isLate(view) && "font-medium text-warn")}>
        <Value of={lagSeconds} format={formatSeconds} />
      </span>
      <Meter
        fraction={targetSeconds ? (lagSeconds ?? 0) / targetSeconds : 0}
        className={clsx(
          "w-16 max-md:hidden",
          isLate(view) ? TONE_TEXT.warn : "text-accent",
          !targetSeconds && "invisible",
        )}
      />
      <span className="text-muted text-xs">{targetText(view)}</span>
    </span>
  );
}
