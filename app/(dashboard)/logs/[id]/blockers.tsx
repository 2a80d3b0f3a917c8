import type { ReactNode } from "react";
import { LongTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { Value } from "@/components/ui/values";
import { formatBytes, formatSeconds } from "@/server/catalog/reads/format";
import { BLOCKER_CAUSES, blockerName, type LogBlocker } from "@/server/logs/watermark/analysis";

const COLUMNS: Column<LogBlocker>[] = [
  {
    title: "Pid",
    cell: (blocker) => (
      <span className="font-medium max-md:before:content-['Pid_']">{blockerName(blocker)}</span>
    ),
  },
  { title: "Role", cell: ({ role }) => role },
  { title: "Application", kind: "prose", cell: ({ application }) => application ?? <Value of={null} /> },
  {
    title: "Age",
    kind: "number",
    cell: ({ ageSeconds }) => (ageSeconds === null ? "Unknown" : formatSeconds(ageSeconds)),
  },
  {
    title: "Stones locked",
    kind: "number",
    cell: ({ bytes }) => <Value of={bytes || null} format={formatBytes} />,
  },
  { title: "Because it", cell: ({ cause }) => BLOCKER_CAUSES[cause] },
];

export function Blockers({ blockers }: { blockers: LogBlocker[] }): ReactNode {
  return (
    <>
      <LongTable
        label="Transactions"
        rows={blockers}
        columns={COLUMNS}
        keyOf={blockerName}
        empty="No open transaction delays this log."
      />
      {blockers.some(({ ageSeconds }) => ageSeconds === null) && (
        <p className="border-line border-t px-4 py-2 text-muted text-xs">
          PostgreSQL shows the age of another role's transaction only to members of{" "}
          <code>pg_read_all_stats</code>.
        </p>
      )}
    </>
  );
}
