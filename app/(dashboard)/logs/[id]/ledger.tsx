import type { ReactNode } from "react";
import { rowsText } from "@/app/_parts/purge/effect";
import { CancelButton, RunBadge } from "@/app/_parts/purge/progress";
import { type Reading, useRead } from "@/components/data/use-read";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { usePage } from "@/components/table/use-listing";
import { Fact, Facts } from "@/components/ui/facts";
import { Empty, Loaded, Panel } from "@/components/ui/panel";
import { Ago, Moment, Value } from "@/components/ui/values";
import { formatBytes, formatMs } from "@/server/catalog/reads/format";
import type { LogRow } from "@/server/catalog/reads/logs";
import type { PurgeRun } from "@/server/logs/purge/read";

const RUN_COLUMNS: Column<PurgeRun>[] = [
  { title: "Started", cell: ({ startedAt }) => <Moment at={startedAt} /> },
  { title: "Status", cell: (run) => <RunBadge run={run} /> },
  { title: "Up to SCN", kind: "number", minor: true, cell: ({ ceilingScn }) => ceilingScn },
  { title: "Purged", kind: "number", cell: ({ purgedRows, isEstimate }) => rowsText(purgedRows, isEstimate) },
  { title: "Freed", kind: "number", minor: true, cell: ({ freedBytes }) => formatBytes(freedBytes) },
  { title: "Error", kind: "prose", minor: true, cell: ({ error }) => error?.message },
  { title: "Actions", kind: "buttons", cell: ({ id, isOver }) => !isOver && <CancelButton runId={id} /> },
];

function LastPurge(log: LogRow): ReactNode {
  if (log.lastPurgeAt === null) return <Empty>This log has never been purged.</Empty>;
  return (
    <Facts>
      <Fact label="Last purge">
        <Ago at={log.lastPurgeAt} seconds={log.purgedSecondsAgo} />
      </Fact>
      <Fact label="Up to SCN">
        <Value of={log.lastPurgeScn} format={String} />
      </Fact>
      <Fact label="Rows purged">
        <Value of={log.lastPurgeRows} />
      </Fact>
      <Fact label="Took">
        <Value of={log.lastPurgeMs} format={formatMs} />
      </Fact>
      <Fact label="Trace id">
        <code className="block font-normal text-xs">{log.lastPurgeTraceId}</code>
      </Fact>
    </Facts>
  );
}

export function Ledger({ logId, reading }: { logId: number; reading: Reading<LogRow> }): ReactNode {
  const [page, setPage] = usePage();
  return (
    <>
      <Panel title="Purge ledger" note="The last purge, scheduled or manual.">
        <Loaded reading={reading}>{LastPurge}</Loaded>
      </Panel>
      <Panel title="Manual purges">
        <PagedTable
          label="Manual purges"
          reading={useRead("purges", { id: logId, page })}
          columns={RUN_COLUMNS}
          keyOf={({ id }) => id}
          onPage={setPage}
          empty="None yet. The log's policy says when it is purged without being asked."
        />
      </Panel>
    </>
  );
}
