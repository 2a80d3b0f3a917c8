"use client";

import type { ReactNode } from "react";
import { toast } from "sonner";
import { runRoundsAction } from "@/app/_actions/catalog";
import { toastProblem, useAction } from "@/components/data/use-action";
import { useRead } from "@/components/data/use-read";
import { ExportButton } from "@/components/table/export-button";
import { PagedTable } from "@/components/table/paged-table";
import type { Column } from "@/components/table/table";
import { useChoice, usePage } from "@/components/table/use-listing";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { Panel } from "@/components/ui/panel";
import { Badge } from "@/components/ui/tone";
import { Moment } from "@/components/ui/values";
import { counted, formatCount, formatMs, TASK_TITLES } from "@/server/catalog/reads/format";
import type { RoundLog } from "@/server/maintenance/rounds/round-log";
import { RoundCharts } from "./round-charts";
import { TaskSummary } from "./task-summary";

function Status({ status, errorCode }: RoundLog): ReactNode {
  if (status === "fail") return <Badge tone="bad">Failed</Badge>;
  return errorCode ? <Badge tone="warn">With errors</Badge> : <Badge tone="good">Success</Badge>;
}

const COLUMNS: Column<RoundLog>[] = [
  { title: "Round", cell: ({ round }) => `#${round}` },
  { title: "Started", minor: true, cell: ({ startedAt }) => <Moment at={startedAt} /> },
  { title: "Status", cell: Status },
  { title: "Cost", kind: "number", cell: ({ costMs }) => formatMs(costMs) },
  { title: "Prepare", kind: "number", minor: true, cell: ({ prepareCostMs }) => formatMs(prepareCostMs) },
  { title: "Purge", kind: "number", minor: true, cell: ({ purgeCostMs }) => formatMs(purgeCostMs) },
  { title: "Fetched", kind: "number", cell: ({ fetchedViews }) => formatCount(fetchedViews) },
  { title: "Finished", kind: "number", cell: ({ purgedViews }) => formatCount(purgedViews) },
  { title: "Rows purged", kind: "number", cell: ({ purgedRows }) => formatCount(purgedRows) },
  {
    title: "Error",
    kind: "prose",
    cell: ({ errorCode, errorMessage }) => errorCode && `${errorMessage} (${errorCode})`,
  },
];

function announce(rounds: RoundLog[]): void {
  for (const { task, round, status, purgedRows, errorCode, errorMessage } of rounds) {
    const what = `${TASK_TITLES[task]} round ${round}`;
    if (!errorCode) toast.success(`${what} purged ${counted(purgedRows, "row")}.`);
    else
      toastProblem({
        code: errorCode,
        message: `${what} ${status === "fail" ? "failed" : "met an error"}.`,
        hint: errorMessage ?? undefined,
      });
  }
}

export function Rounds(): ReactNode {
  const [page, setPage] = usePage();
  const [task, taskChoice] = useChoice("task", "Task", TASK_TITLES, () => setPage(1));
  const [show, showChoice] = useChoice("show", "Show", { all: "All", errors: "Errors only" }, () =>
    setPage(1),
  );
  const run = useAction(runRoundsAction, { onDone: announce, onProblem: toastProblem });
  return (
    <>
      <PageHeader
        title="Rounds"
        note="Each round of a task visits every log, or every view, in small steps. Run now runs every task."
      >
        {taskChoice}
        <Button needs="operator" variant="primary" busy={run.isPending} onClick={() => run.run()}>
          Run now
        </Button>
      </PageHeader>
      <TaskSummary task={task} />
      <RoundCharts task={task} />
      <Panel
        title="Round logs"
        tools={
          <>
            {showChoice}
            <ExportButton list="rounds" input={{ task, show }} />
          </>
        }
      >
        <PagedTable
          label="Round logs"
          reading={useRead("rounds", { task, show, page })}
          columns={COLUMNS}
          keyOf={({ round }) => round}
          onPage={setPage}
          empty={show === "errors" ? "No round on record met an error." : "No round has finished yet."}
        />
      </Panel>
    </>
  );
}
