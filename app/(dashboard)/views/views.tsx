"use client";

import type { ReactNode } from "react";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { LagAgainstTarget, StateBadge } from "@/app/_parts/view-status";
import { Allowed } from "@/components/data/access";
import { useRead } from "@/components/data/use-read";
import { ExportButton } from "@/components/table/export-button";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { useListing, usePage } from "@/components/table/use-listing";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Panel } from "@/components/ui/panel";
import { Ago, NameLink, Value } from "@/components/ui/values";
import { formatBytes } from "@/server/catalog/reads/format";
import type { NativeView } from "@/server/catalog/reads/native-views";
import type { ViewRow } from "@/server/catalog/reads/views";

const COLUMNS: Column<ViewRow>[] = [
  { title: "View", cell: (view) => <NameLink href={`/views/${view.id}`} name={view.name} /> },
  { title: "State", cell: (view) => <StateBadge view={view} /> },
  { title: "Lag against target", cell: (view) => <LagAgainstTarget view={view} /> },
  { title: "Pending rows", kind: "number", minor: true, cell: (view) => <Value of={view.pendingRows} /> },
  { title: "Method", minor: true, cell: (view) => view.refreshMethod.toUpperCase() },
  {
    title: "Last refresh",
    minor: true,
    cell: (view) => <Ago at={view.lastRefreshAt} seconds={view.refreshedSecondsAgo} />,
  },
  {
    title: "Actions",
    kind: "buttons",
    cell: (view) => view.state !== "unusable" && <RefreshButton view={view.name} />,
  },
];

const NATIVE_COLUMNS: Column<NativeView>[] = [
  { title: "View", kind: "prose", cell: ({ name }) => <span className="font-medium">{name}</span> },
  { title: "Owner", minor: true, cell: ({ owner }) => owner },
  { title: "Populated", cell: ({ isPopulated }) => (isPopulated ? "Yes" : "No") },
  { title: "Estimated rows", kind: "number", minor: true, cell: (view) => <Value of={view.estimatedRows} /> },
  {
    title: "Estimated size",
    kind: "number",
    minor: true,
    cell: (view) => <Value of={view.estimatedBytes} format={formatBytes} />,
  },
];

export function Views(): ReactNode {
  const { input, tools, setPage } = useListing({ name: "By name", worst: "Worst first" });
  const [nativePage, setNativePage] = usePage("native-page");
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
        title="Tidemark views"
        tools={
          <>
            {tools}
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
          empty={input.search ? "No view matches." : "No views yet."}
        />
      </Panel>
      <Panel
        title="Native materialized views"
        note="Tidemark does not manage these, and PostgreSQL does not record how stale they are."
      >
        <PagedTable
          label="Native materialized views"
          reading={useRead("native-views", { page: nativePage, search: input.search })}
          columns={NATIVE_COLUMNS}
          keyOf={({ name }) => name}
          onPage={setNativePage}
          empty={input.search ? "None matches." : "This database has none."}
        />
      </Panel>
    </>
  );
}
