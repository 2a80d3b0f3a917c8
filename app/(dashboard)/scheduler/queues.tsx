import type { ReactNode } from "react";
import { ApproveButton, CancelRefreshButton } from "@/app/_parts/schedule/buttons";
import { useRead } from "@/components/data/use-read";
import { LongTable, PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { usePage } from "@/components/table/use-listing";
import { Loaded, Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { Ago, NameLink, Value } from "@/components/ui/values";
import { formatMs } from "@/server/catalog/reads/format";
import type { Rebuild, RunningRefresh } from "@/server/catalog/reads/scheduler";

const VIEW: Column<{ id: number; name: string }> = {
  title: "View",
  cell: ({ id, name }) => <NameLink href={`/views/${id}`} name={name} />,
};

const RUNNING_COLUMNS: Column<RunningRefresh>[] = [
  VIEW,
  { title: "Started", cell: ({ startedAt, seconds }) => <Ago at={startedAt} seconds={seconds} /> },
  { title: "Pid", cell: ({ pid }) => pid },
  {
    title: "Status",
    cell: ({ isWorking }) => (isWorking ? "Refreshing" : "Waiting for its caller to commit"),
  },
  {
    title: "Actions",
    kind: "buttons",
    cell: ({ name, isWorking }) => isWorking && <CancelRefreshButton view={name} />,
  },
];

const REBUILD_COLUMNS: Column<Rebuild>[] = [
  VIEW,
  { title: "Why", kind: "prose", cell: ({ reason }) => <span className="text-muted">{reason}</span> },
  {
    title: "Expected time",
    kind: "number",
    cell: ({ expectedMs }) => <Value of={expectedMs} format={formatMs} />,
  },
  {
    title: "Actions",
    kind: "buttons",
    cell: ({ name, isApproved }) =>
      isApproved ? <Badge tone="neutral">Approved</Badge> : <ApproveButton view={name} />,
  },
];

export function Running(): ReactNode {
  return (
    <Panel title="Refreshes under way" note="The scheduler's, and those that somebody asked for.">
      <Loaded reading={useRead("running", {})}>
        {(rows) => (
          <LongTable
            label="Refreshes"
            rows={rows}
            columns={RUNNING_COLUMNS}
            keyOf={({ id, pid }) => `${id} ${pid}`}
            empty="None just now."
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function Rebuilds(): ReactNode {
  const [page, setPage] = usePage();
  return (
    <Panel
      title="Waiting rebuilds"
      note="A large complete refresh that nobody planned waits for approval or the maintenance window. They run one at a time."
    >
      <PagedTable
        label="Waiting rebuilds"
        reading={useRead("rebuilds", { page })}
        columns={REBUILD_COLUMNS}
        keyOf={({ id }) => id}
        onPage={setPage}
        empty="None is waiting."
      />
    </Panel>
  );
}
