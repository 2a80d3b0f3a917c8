import type { ReactNode } from "react";
import { analyseAction } from "@/app/_actions/logs";
import { PurgeEffect, rowsText } from "@/app/_parts/purge/effect";
import { RefreshButton } from "@/app/_parts/refresh-button";
import { useAnswer } from "@/components/data/use-answer";
import { LongTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { Button } from "@/components/ui/button";
import { Meter } from "@/components/ui/meter";
import { Loaded, Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { exactTime, Moment, NameLink, Value } from "@/components/ui/values";
import { formatBytes } from "@/server/catalog/reads/format";
import type { LogReader, StoneAnalysis } from "@/server/logs/watermark/analysis";

function Counts({ counts, holds }: LogReader): ReactNode {
  if (holds) return <Badge tone="warn">Sets the watermark</Badge>;
  return counts ? <Badge tone="good">Counts</Badge> : <Badge tone="neutral">Left out</Badge>;
}

const readerColumns = (onRefreshed: () => void): Column<LogReader>[] => [
  { title: "Reader", cell: ({ viewId, name }) => <NameLink href={`/views/${viewId}`} name={name} /> },
  { title: "Position (SCN)", kind: "number", cell: ({ scn }) => <Value of={scn} format={String} /> },
  { title: "In the watermark", cell: Counts },
  {
    title: "Why",
    kind: "prose",
    minor: true,
    cell: ({ reason }) => <span className="text-muted">{reason}</span>,
  },
  {
    title: "Last refresh",
    minor: true,
    cell: ({ lastRefreshAt: at }) => (at ? <Moment at={at} /> : "Never"),
  },
  {
    title: "Actions",
    kind: "buttons",
    cell: ({ name }) => <RefreshButton view={name} onRefreshed={onRefreshed} />,
  },
];

const STONE_COLUMNS: Column<StoneAnalysis>[] = [
  { title: "Stone", cell: ({ number, state }) => `${number} · ${state}` },
  {
    title: "Sealed",
    minor: true,
    cell: ({ sealedAt }) => (sealedAt ? <Moment at={sealedAt} /> : <Value of={null} />),
  },
  { title: "Size", kind: "number", cell: ({ bytes }) => formatBytes(bytes) },
  { title: "Will go", kind: "number", cell: ({ rowsToGo, isEstimate }) => rowsText(rowsToGo, isEstimate) },
  {
    title: "Will stay",
    kind: "number",
    cell: ({ rowsToStay, isEstimate }) => rowsText(rowsToStay, isEstimate),
  },
  {
    title: "Share that will go",
    minor: true,
    cell: ({ rowsToGo, rowsToStay }) => (
      <Meter fraction={rowsToGo / (rowsToGo + rowsToStay)} className="w-40 text-accent" />
    ),
  },
];

/** Analysing reads the log, so it is not polled: it runs on arrival, after a purge or refresh, and when asked. */
export function Analysis({ logId, lastPurgeAt }: { logId: number; lastPurgeAt?: string | null }): ReactNode {
  const answer = useAnswer(analyseAction, { logId }, ["analysis", logId, lastPurgeAt ?? null]);
  return (
    <>
      <Panel
        title="Watermark analysis"
        note={
          answer.answeredAt
            ? `What a purge would do, as of ${exactTime(answer.answeredAt)}.`
            : "What a purge would do."
        }
        tools={
          <Button busy={answer.isAsking} onClick={answer.askAgain}>
            Analyse again
          </Button>
        }
      >
        <Loaded reading={answer}>
          {(analysis) => (
            <>
              <PurgeEffect analysis={analysis} />
              <LongTable
                label="Readers"
                rows={analysis.readers}
                columns={readerColumns(answer.askAgain)}
                keyOf={({ viewId }) => viewId}
                empty="No view reads this log."
              />
            </>
          )}
        </Loaded>
      </Panel>
      <Panel
        title="Stones"
        note="The log's partitions. One that every view has read is emptied whole, which returns its space."
      >
        <Loaded reading={answer}>
          {({ stones }) => (
            <LongTable
              label="Stones"
              rows={stones}
              columns={STONE_COLUMNS}
              keyOf={({ number }) => number}
              empty="No stones."
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
