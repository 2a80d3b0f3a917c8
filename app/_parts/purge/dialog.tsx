import { type ReactNode, useEffect, useEffectEvent } from "react";
import { analyseAction, purgeAction } from "@/app/_actions/logs";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/modal";
import { Notice, ProblemNotice } from "@/components/ui/tone";
import { RefreshButton } from "../refresh-button";
import { PurgeEffect } from "./effect";
import { PurgeProgress } from "./progress";

export interface PurgeSubject {
  id: number;
  table: string;
}

export function PurgeDialog({ log, onClose }: { log: PurgeSubject; onClose(): void }): ReactNode {
  // Never renewed unasked, because the purge is bound to what this analysis shows.
  const analysis = useAction(analyseAction);
  const analyse = useEffectEvent((logId: number) => analysis.run({ logId }));
  useEffect(() => void analyse(log.id), [log.id]);
  const purge = useAction(purgeAction);
  const shown = analysis.data;

  return (
    <Modal
      title={`Purge the log of ${log.table}`}
      description="Only changes that every counted view has read are removed. The table and its views are not touched."
      onClose={onClose}
    >
      {purge.data === undefined ? (
        <>
          <div className="min-h-24 rounded-md border border-line">
            {shown ? (
              <PurgeEffect analysis={shown} />
            ) : (
              !analysis.problem && <p className="p-4 text-muted">Analysing…</p>
            )}
          </div>
          {shown?.rowsToGo === 0 && shown.rowsToStay > 0 && !shown.isRetained && (
            <Notice tone="neutral" title="No rows are below the watermark.">
              {shown.heldBy && (
                <span className="flex flex-wrap items-center justify-between gap-2">
                  Refresh {shown.heldBy} to move it forward.
                  <RefreshButton view={shown.heldBy} onRefreshed={() => analysis.run({ logId: log.id })} />
                </span>
              )}
            </Notice>
          )}
          <ProblemNotice problem={analysis.problem ?? purge.problem} />
          <div className="flex justify-end gap-2">
            <Button onClick={onClose}>Keep the rows</Button>
            {shown && (
              <Button
                variant={shown.rowsToGo > 0 ? "danger" : undefined}
                busy={purge.isPending}
                onClick={() =>
                  purge.run({ logId: shown.logId, ceiling: shown.ceiling, requestId: shown.requestId })
                }
              >
                Purge up to SCN {shown.watermark}
              </Button>
            )}
          </div>
        </>
      ) : (
        <PurgeProgress runId={purge.data} onClose={onClose} />
      )}
    </Modal>
  );
}
