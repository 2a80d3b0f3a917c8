import type { ReactNode } from "react";
import { analyseAction } from "@/app/_actions/logs";
import { PurgeEffect, rowsText } from "@/app/_parts/purge/effect";
import { useAnswer } from "@/components/data/use-answer";
import { LongTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { Button } from "@/components/ui/button";
import { Meter } from "@/components/ui/meter";
import { Loaded, Panel } from "@/components/ui/panel";
import { exactTime, Moment, Value } from "@/components/ui/values";
import { formatBytes } from "@/server/catalog/reads/format";
import type { StoneAnalysis } from "@/server/logs/watermark/analysis";
import { Policy } from "../policy";
import { Blockers } from "./blockers";
import { Outlook } from "./outlook";
import { Readers } from "./readers";
import { StonePicture } from "./stone-picture";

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

/** Analysing reads the log, so it is not polled: it runs on arrival, after a purge or an action, and when asked. */
export function Analysis({ logId, lastPurgeAt }: { logId: number; lastPurgeAt?: string | null }): ReactNode {
  const answer = useAnswer(analyseAction, { logId }, ["analysis", logId, lastPurgeAt ?? null]);
  return (
    <>
      <Panel
        title="Stones"
        note="The log's partitions. One that every view has read is emptied whole, which returns its space."
      >
        <Loaded reading={answer}>
          {(analysis) => (
            <>
              <StonePicture of={analysis} />
              <details className="border-line border-t">
                <summary className="link w-fit cursor-pointer px-4 py-2 text-xs">
                  Each stone's figures
                </summary>
                <LongTable
                  label="Stones"
                  rows={analysis.stones}
                  columns={STONE_COLUMNS}
                  keyOf={({ number }) => number}
                  empty="No stones."
                />
              </details>
            </>
          )}
        </Loaded>
      </Panel>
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
              <div className="grid lg:grid-cols-2">
                <div>
                  <PurgeEffect analysis={analysis} />
                </div>
                <div>
                  <Outlook of={analysis} />
                </div>
              </div>
              <Readers readers={analysis.readers} onMoved={answer.askAgain} />
            </>
          )}
        </Loaded>
      </Panel>
      <Panel title="Open transactions" note="Those that delay the return of this log's space.">
        <Loaded reading={answer}>{({ blockers }) => <Blockers blockers={blockers} />}</Loaded>
      </Panel>
      <Policy logId={logId} onSaved={answer.askAgain} />
    </>
  );
}
