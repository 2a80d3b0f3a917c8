"use client";

import type { ReactNode } from "react";
import { PurgeButton } from "@/app/_parts/purge/button";
import { GrowthChart, useRange } from "@/app/_parts/sample-charts";
import { useRead } from "@/components/data/use-read";
import { ExportButton } from "@/components/table/export-button";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { useListing } from "@/components/table/use-listing";
import { PageHeader } from "@/components/ui/page-header";
import { Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { Ago, NameLink, Value } from "@/components/ui/values";
import { formatBytes, formatEstimate, formatGrowth } from "@/server/catalog/reads/format";
import type { LogRow } from "@/server/catalog/reads/logs";
import { CapBadge } from "./cap-badge";
import { Policy } from "./policy";

function Holder({ holder, tableExists, captureStoppedAt }: LogRow): ReactNode {
  if (!tableExists) return <Badge tone="warn">Table is gone</Badge>;
  if (captureStoppedAt) return <Badge tone="bad">Capture stopped</Badge>;
  return holder ? (
    <NameLink href={`/views/${holder.id}`} name={holder.name} />
  ) : (
    <span className="text-muted">No view</span>
  );
}

const COLUMNS: Column<LogRow>[] = [
  { title: "Table", cell: (log) => <NameLink href={`/logs/${log.id}`} name={log.table} /> },
  {
    title: "Size",
    kind: "number",
    cell: (log) => (
      <span className="inline-flex items-center gap-2">
        <CapBadge alert={log.capAlert} />
        {formatBytes(log.bytes)}
      </span>
    ),
  },
  {
    title: "Rows",
    kind: "number",
    minor: true,
    cell: (log) => <Value of={log.rowCount} format={formatEstimate} />,
  },
  {
    title: "Growth",
    kind: "number",
    minor: true,
    cell: (log) => <Value of={log.bytesPerHour} format={formatGrowth} />,
  },
  {
    title: "Watermark",
    kind: "number",
    minor: true,
    cell: (log) => <Value of={log.watermark} format={String} />,
  },
  { title: "Held by", cell: Holder },
  {
    title: "Last purge",
    minor: true,
    cell: (log) => <Ago at={log.lastPurgeAt} seconds={log.purgedSecondsAgo} />,
  },
  { title: "Actions", kind: "buttons", cell: (log) => <PurgeButton log={log} /> },
];

export function Logs(): ReactNode {
  const { input, tools, setPage } = useListing({ largest: "Largest first", name: "By name" });
  const [range, rangeChoice] = useRange();
  return (
    <>
      <PageHeader title="Logs" note="A table's log keeps its changes until every view has read them." />
      <Panel
        title="All logs"
        tools={
          <>
            {tools}
            <ExportButton list="logs" input={input} />
          </>
        }
      >
        <PagedTable
          label="Logs"
          reading={useRead("logs", input)}
          columns={COLUMNS}
          keyOf={({ id }) => id}
          onPage={setPage}
          empty={
            input.search
              ? "No log matches."
              : "No logs yet. A table gains one when a view that refreshes fast reads it."
          }
        />
      </Panel>
      <GrowthChart range={range} tools={rangeChoice} />
      <Policy />
    </>
  );
}
