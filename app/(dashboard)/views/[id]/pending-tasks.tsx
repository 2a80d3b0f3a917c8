import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { LongTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { Loaded, Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { Moment, Value } from "@/components/ui/values";
import { counted, estimated, formatCount } from "@/server/catalog/reads/format";
import type { PendingTask, PendingTasks } from "@/server/logs/backlog/pending-tasks";

const COLUMNS: Column<PendingTask>[] = [
  { title: "First change", cell: ({ firstChangeAt }) => <Moment at={firstChangeAt} /> },
  { title: "Transaction", minor: true, cell: ({ xid }) => xid ?? <Value of={null} /> },
  { title: "Table", kind: "prose", cell: ({ tableName }) => tableName },
  { title: "Inserts", kind: "number", cell: ({ inserts }) => formatCount(inserts) },
  { title: "Updates", kind: "number", cell: ({ updates }) => formatCount(updates) },
  { title: "Deletes", kind: "number", cell: ({ deletes }) => formatCount(deletes) },
  {
    title: "Status",
    cell: ({ status }) => <Badge tone="neutral">{status === "pending" ? "Pending" : "In progress"}</Badge>,
  },
];

function backlog({ tasks, transactions, tables, logRows, hasMore }: PendingTasks): string {
  if (tasks.length === 0) return "What has been committed and not yet applied. A refresh combines it all.";
  const written = `${counted(transactions, "transaction")} wrote ${estimated(logRows ?? 0, "log row")} to ${counted(tables.length, "table")}`;
  return `${hasMore ? "At least " : ""}${written}. The oldest come first.`;
}

function Saving({ refreshes, logRows, condensedRows }: PendingTasks["condensing"]): ReactNode {
  if (!logRows) return null;
  return (
    <p className="border-line border-t px-4 py-2 text-muted text-xs">
      In its last {refreshes === 1 ? "refresh" : `${refreshes} refreshes`}, condensing turned{" "}
      {counted(logRows, "log row")} into {formatCount(condensedRows)}, which saved{" "}
      {Math.floor(100 - (100 * condensedRows) / logRows)}%.
    </p>
  );
}

export function PendingTasksPanel({ viewId }: { viewId: number }): ReactNode {
  const reading = useRead("pending", { id: viewId });
  return (
    <Panel title="Pending tasks" note={reading.data && backlog(reading.data)}>
      <Loaded reading={reading}>
        {({ tasks, logRows, condensing }) => (
          <>
            <LongTable
              label="Tasks"
              rows={tasks}
              columns={COLUMNS}
              keyOf={({ xid, tableName }) => `${xid} ${tableName}`}
              empty={
                logRows === null ? "It holds no log, so its next refresh is complete." : "Nothing is pending."
              }
            />
            <Saving {...condensing} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
