import type { ViewStatus } from "../../catalog/reads/status";
import type { PendingTasks } from "../../logs/backlog/pending-tasks";
import { type SchedulerStatus, schedulerWarning } from "../../maintenance/refresher/liveness";
import { count, counted, duration, table } from "./format";

export function describeScheduler(status: SchedulerStatus): string[] {
  const warning = schedulerWarning(status);
  if (warning) return [`Warning: ${warning}`];
  return status.servers.map(
    ({ host, pid, load }) =>
      `The scheduler is running on ${host} (process ${pid}), and finds the load ${load}.`,
  );
}

function rebuildNote({ rebuild, expectedRebuildMs }: ViewStatus): string | null {
  const what = `a complete refresh${expectedRebuildMs === null ? "" : ` of about ${duration(expectedRebuildMs)}`}`;
  if (rebuild === "approved") return `${what} is approved`;
  return rebuild && `${what} waits for \`tidemark approve\` or the maintenance window`;
}

export function viewNotes(view: ViewStatus): string[] {
  const { name, stateReason, retryAt, nextRunAt, paused } = view;
  return [
    stateReason,
    rebuildNote(view),
    retryAt && `after a failure or a cancel, the scheduler leaves it alone until ${retryAt}`,
    !paused && nextRunAt && `its next run is due at ${nextRunAt}`,
  ]
    .filter(Boolean)
    .map((note) => `${name}: ${note}`);
}

function describeCondensing({ refreshes, logRows, condensedRows }: PendingTasks["condensing"]): string[] {
  if (logRows === 0) return [];
  const saved = Math.round(100 * (1 - condensedRows / logRows));
  const span = refreshes === 1 ? "its last refresh" : `its last ${refreshes} refreshes`;
  return [
    `Condensing left ${count(condensedRows)} of ${counted(logRows, "log row")} in ${span}, and saved ${saved}%.`,
  ];
}

export function describePendingTasks(pending: PendingTasks): string[] {
  const { tasks, transactions, hasMore, logRows, tables, condensing } = pending;
  if (tasks.length === 0) {
    return [
      logRows === null ? "It holds no log, so it has no tasks." : "Nothing is pending.",
      ...describeCondensing(condensing),
    ];
  }
  const figures = ["inserts", "updates", "deletes"] as const;
  return [
    `Pending: ${hasMore ? "at least " : ""}${counted(transactions, "transaction")} on ${counted(tables.length, "table")}, in ${counted(logRows ?? 0, "log row")}. The oldest:`,
    ...table(
      [
        { title: "TRANSACTION", cell: (task) => task.xid, numeric: true },
        { title: "TABLE", cell: (task) => task.tableName },
        { title: "SINCE", cell: (task) => new Date(task.firstChangeAt).toISOString() },
        ...figures.map((figure) => ({
          title: figure.toUpperCase(),
          cell: (task: PendingTasks["tasks"][number]) => count(task[figure]),
          numeric: true,
        })),
        { title: "STATUS", cell: (task) => task.status },
      ],
      tasks,
    ),
    ...describeCondensing(condensing),
  ];
}
