import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { ExportButton } from "@/components/table/export-button";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { usePage } from "@/components/table/use-listing";
import { DialogButton } from "@/components/ui/dialog-host";
import { Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { Moment, Value } from "@/components/ui/values";
import { formatMs } from "@/server/catalog/reads/format";
import type { RefreshRecord } from "@/server/catalog/reads/refresh-history";
import { RefreshDialog } from "./refresh-dialog";

function Outcome({ success, method }: RefreshRecord): ReactNode {
  if (!success) return <Badge tone="bad">Failed</Badge>;
  return method === "fast" ? <Badge tone="good">Fast</Badge> : <Badge tone="neutral">Complete</Badge>;
}

const COLUMNS: Column<RefreshRecord>[] = [
  { title: "Started", cell: ({ startedAt }) => <Moment at={startedAt} /> },
  { title: "Refresh", cell: Outcome },
  { title: "Took", kind: "number", cell: ({ durationMs }) => <Value of={durationMs} format={formatMs} /> },
  { title: "Log rows", kind: "number", cell: ({ logRows }) => <Value of={logRows} /> },
  { title: "Added", kind: "number", minor: true, cell: ({ rowsAdded }) => <Value of={rowsAdded} /> },
  { title: "Removed", kind: "number", minor: true, cell: ({ rowsRemoved }) => <Value of={rowsRemoved} /> },
  {
    title: "SCN",
    kind: "number",
    minor: true,
    cell: ({ refreshScn }) => <Value of={refreshScn} format={String} />,
  },
  {
    title: "Why",
    kind: "prose",
    cell: ({ reason }) => reason && <span className="text-muted">{reason}</span>,
  },
  {
    title: "Actions",
    kind: "buttons",
    cell: (record) => (
      <DialogButton dialog={(close) => <RefreshDialog record={record} onClose={close} />}>
        Details
      </DialogButton>
    ),
  },
];

export function RefreshHistory({ viewId }: { viewId: number }): ReactNode {
  const [page, setPage] = usePage();
  return (
    <Panel
      title="Refresh history"
      note="A fast refresh reads only the logs. A complete one runs the whole query, and says why."
      tools={<ExportButton list="refreshes" input={{ id: viewId }} />}
    >
      <PagedTable
        label="Refresh history"
        reading={useRead("refreshes", { id: viewId, page })}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        onPage={setPage}
        empty="No refresh is on record."
      />
    </Panel>
  );
}
