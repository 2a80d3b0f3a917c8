import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Fact, Facts } from "@/components/ui/facts";
import { Meter } from "@/components/ui/meter";
import { Empty, Loaded } from "@/components/ui/panel";
import { Ago } from "@/components/ui/values";
import { counted, formatCount, TASK_TITLES } from "@/server/catalog/reads/format";
import type { TaskState } from "@/server/catalog/reads/rounds";

type TaskName = TaskState["task"];

export const SUBJECTS: Record<TaskName, string> = {
  log_purge: "Logs",
  statistics_retention: "Views",
  log_maintenance: "Logs",
};

const PURPOSES: Record<TaskName, string> = {
  log_purge: "Removes log rows below each watermark",
  statistics_retention: "Removes refresh history past its period",
  log_maintenance: "Cleans up orphans, and logs and columns that no view reads",
};

function progress({ isRunning, retries, purgedViews, fetchedViews, purgedRows }: TaskState): string {
  if (!isRunning) return "Waiting for its turn";
  const done = `${formatCount(purgedViews)} of ${formatCount(fetchedViews)} finished, ${counted(purgedRows, "row")} purged`;
  return retries > 0 ? `${done}; retry ${retries}` : done;
}

function TaskFacts({ state }: { state?: TaskState }): ReactNode {
  if (!state) return <Empty>This task has not run yet.</Empty>;
  return (
    <Facts>
      <Fact label="Task" note={PURPOSES[state.task]}>
        {TASK_TITLES[state.task]}
      </Fact>
      <Fact label={state.isRunning ? "Under way" : "Next"} note={progress(state)}>
        Round {state.round}
      </Fact>
      {state.isRunning && (
        <Fact label="Progress" note={`Of the ${SUBJECTS[state.task].toLowerCase()} fetched so far`}>
          <Meter fraction={state.purgedViews / state.fetchedViews} className="my-2 text-accent" />
        </Fact>
      )}
      <Fact label="Last tick">
        <Ago at={state.lastTickAt} seconds={state.tickedSecondsAgo} />
      </Fact>
    </Facts>
  );
}

export function TaskSummary({ task }: { task: TaskName }): ReactNode {
  return (
    <section aria-label="Summary" className="card">
      <Loaded reading={useRead("tasks", {})}>
        {(tasks) => <TaskFacts state={tasks.find((state) => state.task === task)} />}
      </Loaded>
    </section>
  );
}
