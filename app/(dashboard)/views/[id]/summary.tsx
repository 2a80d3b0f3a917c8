import type { ReactNode } from "react";
import { methodText, StateBadge, scheduleText } from "@/app/_parts/view-status";
import { Fact, Facts } from "@/components/ui/facts";
import { Ago, Value } from "@/components/ui/values";
import { formatEstimate, formatSeconds } from "@/server/catalog/reads/format";
import type { ViewDetail } from "@/server/catalog/reads/view-detail";

export function Summary(view: ViewDetail): ReactNode {
  const { lastRefreshScn, dataSyncScn, isSynced } = view;
  return (
    <Facts>
      <Fact label="State" note={view.failure ?? view.stateReason}>
        <StateBadge view={view} />
      </Fact>
      <Fact label="Lag" note={scheduleText(view)}>
        <Value of={view.lagSeconds} format={formatSeconds} />
      </Fact>
      {view.upstream.length > 0 && (
        <Fact
          label="Inherited lag"
          note={
            view.lagSeconds !== null &&
            `its own is ${formatSeconds(view.lagSeconds - (view.inheritedSeconds ?? 0))}`
          }
        >
          <Value of={view.inheritedSeconds} format={formatSeconds} />
        </Fact>
      )}
      <Fact label="Pending rows" note={view.realTime ? "readers see them already" : "in its logs"}>
        <Value of={view.pendingRows} format={formatEstimate} />
      </Fact>
      <Fact label="Last refresh" note={methodText(view)}>
        <Ago at={view.lastRefreshAt} seconds={view.refreshedSecondsAgo} />
      </Fact>
      <Fact
        label="Refresh SCN"
        note={lastRefreshScn !== null && (isSynced ? `synced at ${dataSyncScn}` : "not synced")}
      >
        <Value of={lastRefreshScn} format={String} />
      </Fact>
    </Facts>
  );
}
