"use client";

import type { ReactNode } from "react";
import { LagChart, useRange } from "@/app/_parts/sample-charts";
import { StatisticsPanel } from "@/app/_parts/statistics/panel";
import { useRead } from "@/components/data/use-read";
import { PageHeader } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/panel";
import { ViewActions } from "./actions";
import { Definition, Plan } from "./definition";
import { ViewNotices } from "./notices";
import { PendingTasksPanel } from "./pending-tasks";
import { RefreshHistory } from "./refresh-history";
import { RemovalButtons } from "./removal";
import { ViewSettings } from "./settings";
import { Summary } from "./summary";

export function OneView({ id }: { id: number }): ReactNode {
  const reading = useRead("view", { id });
  const [range, rangeChoice] = useRange();
  const exists = reading.problem?.code !== "not_found";
  const view = exists ? reading.data : undefined;
  return (
    <>
      <PageHeader title={reading.data?.name ?? "View"} parent={{ href: "/views", title: "Views" }}>
        {view && <RemovalButtons view={view} />}
        {view?.isIntact && <ViewActions view={view} />}
      </PageHeader>
      <section aria-label="Summary" className="card">
        <Loaded reading={reading}>{Summary}</Loaded>
      </section>
      {view && <ViewNotices view={view} />}
      {exists && <LagChart id={id} range={range} tools={rangeChoice} target={view?.targetSeconds} />}
      {exists && <RefreshHistory viewId={id} />}
      {view && (
        <>
          <div className="grid items-start gap-4 lg:grid-cols-2">
            <Definition view={view} />
            {view.isIntact && view.kind === "maintained" && <Plan view={view} />}
          </div>
          {view.isIntact && <ViewSettings view={view} />}
          <StatisticsPanel view={view} />
          {/* Its height changes with every refresh, so nothing stands below it. */}
          {view.logs.length > 0 && <PendingTasksPanel viewId={id} />}
        </>
      )}
    </>
  );
}
