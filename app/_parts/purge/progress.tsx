import { Progress } from "radix-ui";
import type { ReactNode } from "react";
import { cancelPurgeAction } from "@/app/_actions/logs";
import { toastProblem, useAction } from "@/components/data/use-action";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { Meter } from "@/components/ui/meter";
import { Loaded } from "@/components/ui/panel";
import { Badge, ProblemNotice, type Tone } from "@/components/ui/tone";
import { formatBytes, formatCount } from "@/server/catalog/reads/format";
import type { PurgeRun } from "@/server/logs/purge/read";
import { rowsText } from "./effect";

const STATUSES: Record<PurgeRun["status"], [Tone, string]> = {
  queued: ["neutral", "Starting"],
  running: ["neutral", "Running"],
  done: ["good", "Done"],
  cancelled: ["warn", "Cancelled"],
  failed: ["bad", "Failed"],
  interrupted: ["bad", "Interrupted"],
};

export function RunBadge({ run }: { run: PurgeRun }): ReactNode {
  const [tone, title] = STATUSES[run.status];
  return <Badge tone={tone}>{title}</Badge>;
}

export function CancelButton({ runId }: { runId: number }): ReactNode {
  const cancel = useAction(cancelPurgeAction, { onProblem: toastProblem });
  return (
    <Button needs="operator" busy={cancel.isPending} onClick={() => cancel.run({ runId })}>
      Cancel
    </Button>
  );
}

function RunSummary({ run }: { run: PurgeRun }): ReactNode {
  const { status, purgedRows, expectedRows, isEstimate, freedBytes, ceilingScn } = run;
  const fraction = status === "done" ? 1 : Math.min(purgedRows / expectedRows || 0, 1);
  return (
    <div className="flex flex-col gap-3">
      <p role="status" className="flex flex-wrap items-center gap-2 tabular-nums">
        <RunBadge run={run} />
        Purged {rowsText(purgedRows, isEstimate)}
        {status !== "done" && ` of ${formatCount(expectedRows)}`}
        {freedBytes > 0 && `, and freed ${formatBytes(freedBytes)}`}.
      </p>
      <Progress.Root aria-label="Purge progress" value={Math.round(fraction * 100)}>
        <Meter fraction={fraction} className="text-accent" />
      </Progress.Root>
      <p className="text-muted">
        {!run.isOver &&
          `It stops at SCN ${ceilingScn}, and goes on if you close this. The log's page can cancel it too.`}
        {status === "done" &&
          purgedRows > 0 &&
          freedBytes === 0 &&
          "No whole stone was emptied, so the log keeps its size for now."}
        {run.isOver &&
          status !== "done" &&
          "What was purged stays purged. Scheduled rounds still purge below the watermark."}
      </p>
      <ProblemNotice problem={run.error ?? undefined} />
    </div>
  );
}

export function PurgeProgress({ runId, onClose }: { runId: number; onClose(): void }): ReactNode {
  const reading = useRead("purge", { id: runId }, 500);
  return (
    <>
      <Loaded reading={reading}>{(run) => <RunSummary run={run} />}</Loaded>
      <div className="flex justify-end gap-2">
        {!reading.data?.isOver && <CancelButton runId={runId} />}
        <Button autoFocus onClick={onClose}>
          Close
        </Button>
      </div>
    </>
  );
}
