import type { ReactNode } from "react";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { ApproveButton, CancelRefreshButton } from "@/app/_parts/schedule/buttons";
import { Notice } from "@/components/ui/tone";
import { exactTime, NameLink } from "@/components/ui/values";
import { expectedTime } from "@/server/catalog/reads/format";
import type { ViewDetail } from "@/server/catalog/reads/view-detail";
import { RebindNotice } from "./rebind-notice";

/** What keeps the view from its schedule, each with the way out. */
export function ViewNotices({ view }: { view: ViewDetail }): ReactNode {
  const { name, isRefreshing, rebuild, retryAt, paused, differsSince } = view;
  const expected = expectedTime(view.expectedRebuildMs);
  const refreshCompletely = (
    <RefreshButton view={name} method="complete">
      Refresh completely
    </RefreshButton>
  );
  return (
    <>
      {view.rebindReason && <RebindNotice view={name} reason={view.rebindReason} />}
      {differsSince && (
        <Notice
          tone="bad"
          title={`It has differed from its query since ${exactTime(differsSince)}.`}
          action={refreshCompletely}
        >
          A scheduled verify found this. Verify shows the rows.
        </Notice>
      )}
      {isRefreshing && (
        <Notice tone="neutral" title="A refresh is under way." action={<CancelRefreshButton view={name} />}>
          Readers see its old rows until that commits.
        </Notice>
      )}
      {!isRefreshing && rebuild === "waiting" && (
        <Notice
          tone="warn"
          title="Its complete refresh waits for approval or the maintenance window."
          action={<ApproveButton view={name} />}
        >
          {expected}
        </Notice>
      )}
      {!isRefreshing && rebuild === "approved" && (
        <Notice tone="neutral" title="Its complete refresh is approved, and waits its turn.">
          {expected}
        </Notice>
      )}
      {view.source && (
        <Notice tone="neutral" title="It was adopted, so each REFRESH copies a maintained real-time view.">
          <NameLink href={`/views/${view.source.id}`} name={view.source.name} />
        </Notice>
      )}
      {view.serves && (
        <Notice tone="neutral" title="It serves an adopted materialized view.">
          <NameLink href={`/views/${view.serves.id}`} name={view.serves.name} />
        </Notice>
      )}
      {paused && (
        <Notice tone="warn" title="It is paused, so it is refreshed only on demand and its logs grow." />
      )}
      {!isRefreshing && !paused && retryAt && (
        <Notice tone="neutral" title={`The scheduler will try again at ${exactTime(retryAt)}.`} />
      )}
    </>
  );
}
