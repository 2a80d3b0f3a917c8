import type { ReactNode } from "react";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { ReleaseButton } from "@/app/_parts/release/button";
import { LongTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { Badge } from "@/components/ui/tone";
import { Moment, NameLink, Value } from "@/components/ui/values";
import { formatBytes } from "@/server/catalog/reads/format";
import type { LogReader } from "@/server/logs/watermark/analysis";

function Counts({ counts, holds }: LogReader): ReactNode {
  if (holds) return <Badge tone="warn">Sets the watermark</Badge>;
  return counts ? <Badge tone="good">Counts</Badge> : <Badge tone="neutral">Left out</Badge>;
}

const columns = (onMoved: () => void): Column<LogReader>[] => [
  {
    title: "Reader",
    cell: ({ viewId, name, refreshMethod, lastRefreshAt: at }) => (
      <>
        <NameLink href={`/views/${viewId}`} name={name} />
        <span className="text-muted text-xs">
          {refreshMethod.toUpperCase()},{" "}
          {at ? (
            <>
              refreshed <Moment at={at} />
            </>
          ) : (
            "never refreshed"
          )}
        </span>
      </>
    ),
  },
  { title: "Position (SCN)", kind: "number", cell: ({ scn }) => <Value of={scn} format={String} /> },
  {
    title: "In the watermark",
    kind: "prose",
    cell: (reader) => (
      <>
        <Counts {...reader} />
        <span className="block text-muted text-xs">{reader.reason}</span>
      </>
    ),
  },
  {
    title: "Unread",
    kind: "number",
    cell: ({ pendingBytes }) => <Value of={pendingBytes} format={formatBytes} />,
  },
  { title: "Would free", kind: "number", cell: ({ freedBytes }) => formatBytes(freedBytes) },
  {
    title: "Actions",
    kind: "buttons",
    cell: ({ name, counts }) => (
      <span className="inline-flex gap-2">
        {counts && <ReleaseButton view={name} onReleased={onMoved} />}
        <RefreshButton view={name} onRefreshed={onMoved} />
      </span>
    ),
  },
];

export function Readers({ readers, onMoved }: { readers: LogReader[]; onMoved(): void }): ReactNode {
  return (
    <>
      <LongTable
        label="Readers"
        rows={readers}
        columns={columns(onMoved)}
        keyOf={({ viewId }) => viewId}
        empty="No view reads this log."
      />
      <p className="border-line border-t px-4 py-2 text-muted text-xs">
        “Would free” is what refreshing or releasing that view alone lets go. It is zero while another view is
        as far behind, or a minimum retention keeps the rows.
      </p>
    </>
  );
}
