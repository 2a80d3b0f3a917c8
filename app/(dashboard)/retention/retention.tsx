"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { StatisticsPanel } from "@/app/_parts/statistics/panel";
import { useRead } from "@/components/data/use-read";
import { ExportButton } from "@/components/table/export-button";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { useListing } from "@/components/table/use-listing";
import { type Selection, useSelection } from "@/components/table/use-selection";
import { Meter } from "@/components/ui/meter";
import { PageHeader } from "@/components/ui/page-header";
import { Empty, Loaded, Panel } from "@/components/ui/panel";
import { Notice } from "@/components/ui/tone";
import { Ago, NameLink, Value } from "@/components/ui/values";
import {
  counted,
  formatCount,
  formatEstimate,
  formatRetention,
  MOST_RECORDS_COUNTED,
} from "@/server/catalog/reads/format";
import type { RetentionRow, RetentionSummary } from "@/server/catalog/reads/retention";
import { BulkButtons } from "./bulk-buttons";
import { PeriodEditor } from "./period-editor";

const barColour = (isInherited: boolean): string => (isInherited ? "text-muted/60" : "text-accent");

/** Bars are drawn against the longest finite period on the page, and "never" runs past it. */
const columns = (
  longest: number,
  mostRecords: number,
  { selectable }: Selection<number>,
): Column<RetentionRow>[] => [
  {
    title: "View",
    cell: ({ id, name }) => selectable(id, name, <NameLink href={`/views/${id}`} name={name} />),
  },
  {
    title: "Period",
    cell: ({ name, days, isInherited, isIntact }) =>
      isIntact ? <PeriodEditor view={name} days={days} isInherited={isInherited} /> : formatRetention(days),
  },
  {
    title: "Period, to scale",
    cell: ({ days, isInherited }) => (
      <span className="flex items-center gap-3">
        <Meter
          fraction={days === -1 ? 1 : (0.85 * days) / longest}
          className={clsx("w-24 xl:w-48", barColour(isInherited))}
        />
        <span className="w-16 text-muted text-xs">{isInherited ? "Inherited" : "Overridden"}</span>
      </span>
    ),
  },
  {
    title: "Records",
    kind: "number",
    cell: ({ records }) => (
      <span className="flex items-center gap-3 md:justify-end">
        {formatEstimate(records, MOST_RECORDS_COUNTED)}
        <Meter fraction={records / mostRecords} className="w-20 text-series-5 max-lg:hidden" />
      </span>
    ),
  },
  {
    title: "Oldest record",
    kind: "number",
    minor: true,
    cell: ({ oldestAt, oldestSecondsAgo }) =>
      oldestAt ? <Ago at={oldestAt} seconds={oldestSecondsAgo} /> : <Value of={null} />,
  },
];

function PeriodChart({ periods, views }: RetentionSummary): ReactNode {
  if (views === 0) return <Empty>No views yet.</Empty>;
  const others = periods.reduce((left, period) => left - period.views, views);
  const most = Math.max(...periods.map((period) => period.views));
  return (
    <ul className="grid grid-cols-[auto_1fr_auto] items-center gap-x-3 gap-y-2 p-4 tabular-nums">
      {periods.map((period) => (
        <li
          key={`${period.days} ${period.isInherited}`}
          className="col-span-3 grid grid-cols-subgrid items-center"
        >
          <span>
            {formatRetention(period.days)}{" "}
            {period.isInherited && <span className="text-muted">(inherited)</span>}
          </span>
          <Meter fraction={period.views / most} className={barColour(period.isInherited)} />
          <span className="text-right">{counted(period.views, "view")}</span>
        </li>
      ))}
      {others > 0 && <li className="col-span-3 text-muted">Other periods: {counted(others, "view")}</li>}
    </ul>
  );
}

export function Retention(): ReactNode {
  const { input, tools, setPage } = useListing({
    name: "By name",
    longest: "Longest first",
    records: "Most records",
  });
  const selection = useSelection<number>();
  const summary = useRead("retention-summary", {});
  const list = useRead("retention", input);
  const most = (figure: "days" | "records"): number =>
    Math.max(1, ...(list.data?.rows ?? []).map((row) => row[figure]));
  return (
    <>
      <PageHeader title="Retention" />
      <Notice tone="neutral" title="Retention governs refresh history, not log size.">
        It says how long each view's refresh records are kept. A log shrinks only when its views have been
        refreshed and it is purged.
      </Notice>
      <div className="grid gap-4 lg:grid-cols-[2fr_3fr]">
        <Panel title="System default">
          <Loaded reading={summary}>
            {({ defaultDays, inheriting, views }) => (
              <div className="flex flex-col gap-2 p-4">
                <PeriodEditor days={defaultDays} isInherited={false} />
                <p className="text-muted">
                  Inherited by {formatCount(inheriting)} of {counted(views, "view")}.
                </p>
              </div>
            )}
          </Loaded>
        </Panel>
        <Panel title="Views by period">
          <Loaded reading={summary}>{PeriodChart}</Loaded>
        </Panel>
      </div>
      <StatisticsPanel />
      <Panel
        title="Period of each view"
        tools={
          <>
            {tools}
            <BulkButtons selection={selection} search={input.search} total={list.data?.total ?? 0} />
            <ExportButton list="retention" input={input} />
          </>
        }
      >
        <PagedTable
          label="Retention periods"
          reading={list}
          columns={columns(most("days"), most("records"), selection)}
          keyOf={({ id }) => id}
          onPage={setPage}
          empty={input.search ? "No view matches." : "No views yet."}
        />
      </Panel>
    </>
  );
}
