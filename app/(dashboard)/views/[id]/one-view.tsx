"use client";

import type { ReactNode } from "react";
import { explainViewAction } from "@/app/_actions/views";
import { ExplanationDetail } from "@/app/_parts/explanation";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { ReleaseButton } from "@/app/_parts/release/button";
import { LagChart, useRange } from "@/app/_parts/sample-charts";
import { StatisticsPanel } from "@/app/_parts/statistics/panel";
import { StateBadge, targetText } from "@/app/_parts/view-status";
import { useAnswer } from "@/components/data/use-answer";
import { useRead } from "@/components/data/use-read";
import { DialogButton } from "@/components/ui/dialog-host";
import { Fact, Facts } from "@/components/ui/facts";
import { useNavigate } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Loaded, Panel } from "@/components/ui/panel";
import { Ago, Code, NameLink, Value } from "@/components/ui/values";
import { formatSeconds } from "@/server/catalog/reads/format";
import type { ViewDetail } from "@/server/catalog/reads/views";
import { DropDialog } from "./drop-dialog";
import { RefreshHistory } from "./refresh-history";
import { VerifyDialog } from "./verify-dialog";

/** A FAST view fails where a FORCE view would run its whole query, so the DBA has to ask for that. */
const mayRefuseRefresh = ({ refreshMethod, state, failure }: ViewDetail): boolean =>
  refreshMethod === "fast" && (state === "needs complete refresh" || failure !== null);

function Summary(view: ViewDetail): ReactNode {
  const { lastRefreshScn, dataSyncScn, isSynced } = view;
  return (
    <Facts>
      <Fact label="State" note={view.failure ?? view.stateReason}>
        <StateBadge view={view} />
      </Fact>
      <Fact label="Lag" note={targetText(view)}>
        <Value of={view.lagSeconds} format={formatSeconds} />
      </Fact>
      <Fact label="Pending rows" note="in its logs">
        <Value of={view.pendingRows} />
      </Fact>
      <Fact label="Last refresh" note={`method ${view.refreshMethod.toUpperCase()}`}>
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

function Plan({ view }: { view: ViewDetail }): ReactNode {
  const answer = useAnswer(explainViewAction, { view: view.name }, ["plan", view.id]);
  return (
    <Panel title="Plan">
      <Loaded reading={answer}>{(explanation) => <ExplanationDetail of={explanation} />}</Loaded>
    </Panel>
  );
}

function Definition({ view }: { view: ViewDetail }): ReactNode {
  return (
    <Panel title="Definition">
      <div className="flex flex-col gap-3 p-4">
        <Code label="Query">{view.definition}</Code>
        <p className="flex flex-wrap gap-x-3 text-muted">
          {view.logs.length > 0 ? "Its logs:" : "It reads no log."}
          {view.logs.map(({ id, table }) => (
            <NameLink key={id} href={`/logs/${id}`} name={table} />
          ))}
        </p>
      </div>
    </Panel>
  );
}

export function OneView({ id }: { id: number }): ReactNode {
  const navigate = useNavigate();
  const reading = useRead("view", { id });
  const [range, rangeChoice] = useRange();
  const view = reading.data;
  const exists = reading.problem?.code !== "not_found";
  const isUsable = exists && view !== undefined && view.state !== "unusable";
  return (
    <>
      <PageHeader title={view?.name ?? "View"} parent={{ href: "/views", title: "Views" }}>
        {exists && view && (
          <DialogButton
            needs="admin"
            dialog={(close) => (
              <DropDialog view={view} onDropped={() => navigate("/views")} onClose={close} />
            )}
          >
            Drop…
          </DialogButton>
        )}
        {isUsable && (
          <DialogButton
            needs="operator"
            dialog={(close) => <VerifyDialog view={view.name} onClose={close} />}
          >
            Verify…
          </DialogButton>
        )}
        {isUsable && view.logs.length > 0 && <ReleaseButton view={view.name} />}
        {isUsable && mayRefuseRefresh(view) && (
          <RefreshButton view={view.name} method="complete">
            Refresh completely
          </RefreshButton>
        )}
        {isUsable && <RefreshButton view={view.name} variant="primary" />}
      </PageHeader>
      <section aria-label="Summary" className="card">
        <Loaded reading={reading}>{Summary}</Loaded>
      </section>
      {exists && (
        <>
          <LagChart id={id} range={range} tools={rangeChoice} target={view?.targetSeconds} />
          <RefreshHistory viewId={id} />
          {view && <StatisticsPanel view={view} />}
          <div className="grid items-start gap-4 lg:grid-cols-2">
            {view && <Definition view={view} />}
            {isUsable && <Plan view={view} />}
          </div>
        </>
      )}
    </>
  );
}
