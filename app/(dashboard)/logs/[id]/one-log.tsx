"use client";

import type { ReactNode } from "react";
import { ResumeCaptureButton, StopCaptureButton } from "@/app/_parts/capture";
import { PurgeButton } from "@/app/_parts/purge/button";
import { RefreshDependentsButton } from "@/app/_parts/refresh-many";
import { GrowthChart, useRange } from "@/app/_parts/sample-charts";
import { useRead } from "@/components/data/use-read";
import { Fact, Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/panel";
import { Notice } from "@/components/ui/tone";
import { exactTime, Value } from "@/components/ui/values";
import { formatBytes, formatEstimate, formatGrowth, LOG_KIND_TITLES } from "@/server/catalog/reads/format";
import { CapBadge } from "../cap-badge";
import { Analysis } from "./analysis";
import { Ledger } from "./ledger";

export function OneLog({ id }: { id: number }): ReactNode {
  const reading = useRead("log", { id });
  const [range, rangeChoice] = useRange();
  const log = reading.data;
  const exists = reading.problem?.code !== "not_found";
  return (
    <>
      <PageHeader
        title={log ? `Log of ${log.table}` : "Log"}
        parent={{ href: "/logs", title: "Logs" }}
        note={log?.tableExists === false && "The table is gone, and this log is left over."}
      >
        {log?.tableExists && exists && !log.captureStoppedAt && (
          <StopCaptureButton table={log.table} readers={log.readers} />
        )}
        {log?.tableExists && exists && log.readers > 0 && <RefreshDependentsButton table={log.table} />}
        {log && exists && <PurgeButton log={log} />}
      </PageHeader>
      {log?.captureStoppedAt && exists && (
        <Notice
          tone="bad"
          title={`Capture has been stopped since ${exactTime(log.captureStoppedAt)}.`}
          action={<ResumeCaptureButton table={log.table} />}
        >
          Writes to the table are not logged. After you resume, each of its views needs one complete refresh.
        </Notice>
      )}
      <section aria-label="Summary" className="card">
        <Loaded reading={reading}>
          {({ bytes, rowCount, bytesPerHour, stones, watermark, holder, kind, capAlert }) => (
            <Facts>
              <Fact label="Size" note={capAlert && <CapBadge alert={capAlert} />}>
                {formatBytes(bytes)}
              </Fact>
              <Fact label="Rows" note="An update writes two">
                <Value of={rowCount} format={formatEstimate} />
              </Fact>
              <Fact label="Growth" note="Trend of the last hour">
                <Value of={bytesPerHour} format={formatGrowth} />
              </Fact>
              <Fact label="Stones">{stones}</Fact>
              <Fact label="Kind">{LOG_KIND_TITLES[kind]}</Fact>
              <Fact label="Watermark" note={holder ? `Held by ${holder.name}` : "No view holds it"}>
                <Value of={watermark} format={(scn) => `SCN ${scn}`} />
              </Fact>
            </Facts>
          )}
        </Loaded>
      </section>
      {exists && (
        <>
          <GrowthChart id={id} range={range} tools={rangeChoice} />
          <Analysis logId={id} lastPurgeAt={log?.lastPurgeAt} />
          <Ledger logId={id} reading={reading} />
        </>
      )}
    </>
  );
}
