"use client";

import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { ExportButton } from "@/components/table/export-button";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { PageHeader } from "@/components/ui/page-header";
import { Panel } from "@/components/ui/panel";
import { Moment } from "@/components/ui/values";
import type { AuditEntry } from "@/server/audit/read";
import { SOURCE_TITLES, useAuditFilters } from "./filters";

const SHORT_DETAIL = 100;

/** A detail may be a whole query. */
function Detail({ detail }: AuditEntry): ReactNode {
  if (!detail || detail.length <= SHORT_DETAIL) return detail;
  return (
    <details>
      <summary className="cursor-pointer">{detail.slice(0, SHORT_DETAIL / 2)}…</summary>
      <pre className="mt-1 whitespace-pre-wrap text-xs">{detail}</pre>
    </details>
  );
}

const COLUMNS: Column<AuditEntry>[] = [
  { title: "When", cell: ({ at }) => <Moment at={at} /> },
  {
    title: "Who",
    cell: ({ actor }) => (
      <span className="wrap-anywhere block w-max max-w-56 whitespace-normal">{actor}</span>
    ),
  },
  { title: "From", cell: ({ source }) => SOURCE_TITLES[source] },
  { title: "Action", cell: ({ action }) => <span className="font-medium">{action}</span> },
  { title: "Subject", kind: "prose", cell: ({ subject }) => subject },
  { title: "Detail", kind: "prose", cell: Detail },
];

export function Audit(): ReactNode {
  const { input, tools, filters, setPage } = useAuditFilters();
  return (
    <>
      <PageHeader
        title="Audit"
        note="Who changed what. The last 10,000 entries of each action from each source are kept."
      />
      <Panel
        title="Entries"
        tools={
          <>
            {tools}
            <ExportButton list="audit" input={input} />
          </>
        }
      >
        <div className="flex flex-wrap items-center gap-2 border-line border-b px-4 py-2">{filters}</div>
        <PagedTable
          label="Entries"
          reading={useRead("audit", input)}
          columns={COLUMNS}
          keyOf={({ id }) => id}
          onPage={setPage}
          empty="No entry matches."
        />
      </Panel>
    </>
  );
}
