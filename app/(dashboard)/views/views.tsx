"use client";

import type { ReactNode } from "react";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { LagAgainstTarget, methodText, StateBadge } from "@/app/_parts/view-status";
import { Allowed } from "@/components/data/access";
import { useRead } from "@/components/data/use-read";
import { ExportButton } from "@/components/table/export-button";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { useChoice, useListing } from "@/components/table/use-listing";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Panel } from "@/components/ui/panel";
import { Ago, NameLink, Value } from "@/components/ui/values";
import { formatEstimate } from "@/server/catalog/reads/format";
import type { ViewRow } from "@/server/catalog/reads/views";

const COLUMNS: Column<ViewRow>[] = [
  { title: "View", cell: (view) => <NameLink href={`/views/${view.id}`} name={view.name} /> },
  { title: "State", cell: (view) => <StateBadge view={view} /> },
  { title: "Lag against target", cell: (view) => <LagAgainstTarget view={view} /> },
  {
    title: "Pending rows",
    kind: "number",
    minor: true,
    cell: (view) => <Value of={view.pendingRows} format={formatEstimate} />,
  },
  { title: "Method", minor: true, cell: methodText },
  {
    title: "Last refresh",
    minor: true,
    cell: (view) => <Ago at={view.lastRefreshAt} seconds={view.refreshedSecondsAgo} />,
  },
  {
    title: "Actions",
    kind: "buttons",
    cell: (view) => view.isIntact && <RefreshButton view={view.name} />,
  },
];

export function Views(): ReactNode {
  const { input: listing, tools, setPage } = useListing({ name: "By name", worst: "Worst first" });
  const [show, showChoice] = useChoice(
    "show",
    "Show",
    { all: "All", attention: "Need attention", paused: "Paused" },
    () => setPage(1),
  );
  const input = { ...listing, show };
  return (
    <>
      <PageHeader title="Views" note="Lag is the age of the oldest change that a view has not read.">
        <Allowed needs="admin">
          <Link href="/views/new" className="button button-primary">
            New view
          </Link>
        </Allowed>
      </PageHeader>
      <Panel
        title="All views"
        tools={
          <>
            {tools}
            {showChoice}
            <ExportButton list="views" input={input} />
          </>
        }
      >
        <PagedTable
          label="Views"
          reading={useRead("views", input)}
          columns={COLUMNS}
          keyOf={({ id }) => id}
          onPage={setPage}
          empty={input.search || show !== "all" ? "No view matches." : "No views yet."}
        />
      </Panel>
    </>
  );
}
