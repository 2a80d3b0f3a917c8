"use client";

import type { ReactNode } from "react";
import { Builds } from "@/app/_parts/builds";
import { PauseSchedulerButton } from "@/app/_parts/schedule/buttons";
import { useRead } from "@/components/data/use-read";
import { Fact, Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { Moment, Value } from "@/components/ui/values";
import type { SchedulerStatus } from "@/server/maintenance/refresher/liveness";
import { Rebuilds, Running } from "./queues";
import { SchedulerSettings } from "./settings";

const LOADS = {
  idle: ["Idle", "Views are refreshed early"],
  normal: ["Normal", "Views are refreshed for their targets"],
  busy: ["Busy", "Refreshes wait, and combine more changes"],
};

function State({ isAlive, isPaused }: SchedulerStatus): ReactNode {
  if (!isAlive) return <Badge tone="bad">Not running</Badge>;
  return isPaused ? <Badge tone="warn">Paused</Badge> : <Badge tone="good">Running</Badge>;
}

function Summary(status: SchedulerStatus): ReactNode {
  const { servers, lastSeenAt } = status;
  const [load, effect] = servers[0] ? LOADS[servers[0].load] : [];
  return (
    <Facts>
      <Fact label="State">
        <State {...status} />
      </Fact>
      <Fact label="Servers" note={servers.map(({ host, pid }) => `${host}, pid ${pid}`).join("; ")}>
        {servers.length}
      </Fact>
      <Fact label="Last heartbeat">{lastSeenAt ? <Moment at={lastSeenAt} /> : "Never"}</Fact>
      <Fact label="Database load" note={effect}>
        {load ?? <Value of={null} />}
      </Fact>
    </Facts>
  );
}

export function Scheduler(): ReactNode {
  const reading = useRead("scheduler", {});
  return (
    <>
      <PageHeader
        title="Scheduler"
        note="It meets target lags and cron schedules first, and then uses idle time."
      >
        {reading.data && <PauseSchedulerButton paused={reading.data.isPaused} />}
      </PageHeader>
      <section aria-label="Summary" className="card">
        <Loaded reading={reading}>{Summary}</Loaded>
      </section>
      <Builds />
      <Running />
      <Rebuilds />
      <SchedulerSettings />
    </>
  );
}
