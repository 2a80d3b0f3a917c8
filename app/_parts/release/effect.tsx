import type { ReactNode } from "react";
import { type Column, Table } from "@/components/table/table";
import { Notice } from "@/components/ui/tone";
import { formatBytes, formatCount, formatMs } from "@/server/catalog/reads/format";
import type { HeldLog, ReleasePreview } from "@/server/logs/release/release";
import { whoRefreshes } from "@/server/logs/release/wording";

const COLUMNS: Column<HeldLog>[] = [
  { title: "Log of", kind: "prose", cell: ({ table }) => <span className="font-medium">{table}</span> },
  { title: "Unread rows", kind: "number", cell: ({ pendingRows }) => formatCount(pendingRows) },
  { title: "Frees", kind: "number", cell: ({ freedBytes }) => formatBytes(freedBytes) },
  { title: "Then held by", kind: "prose", cell: ({ nextHolder }) => nextHolder ?? "No view" },
];

export function ReleaseEffect({ of }: { of: ReleasePreview }): ReactNode {
  const { logs, completeMs } = of;
  return (
    <>
      <div className="rounded-md border border-line">
        <Table label="Held logs" rows={logs} columns={COLUMNS} keyOf={({ logId }) => logId} />
      </div>
      {logs.every(({ freedBytes }) => freedBytes === 0) && (
        <Notice tone="neutral" title="Releasing this view alone frees no space now." />
      )}
      <Notice tone="warn" title="Its next refresh will be complete.">
        {completeMs !== null && `The last complete one took ${formatMs(completeMs)}. `}
        {whoRefreshes(of)}
      </Notice>
    </>
  );
}
