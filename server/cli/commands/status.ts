import type { Command } from "commander";
import { MOST_ROWS_COUNTED } from "../../catalog/reads/format";
import { readLogs, readViews } from "../../catalog/reads/status";
import { readWorstStatus, type WorstStatus } from "../../catalog/reads/worst-status";
import type { Database } from "../../database/connect";
import { readPendingTasks } from "../../logs/backlog/pending-tasks";
import { readScheduler } from "../../maintenance/refresher/liveness";
import { findView } from "../../views/find";
import type { GlobalOptions } from "../options/global";
import { count, section } from "../output/format";
import { printResult } from "../output/print";
import { describePendingTasks, describeScheduler, viewNotes } from "../output/status-notes";
import { logsTable, viewsTable } from "../output/status-tables";
import { withCatalog } from "../with-database";

const TASKS_SHOWN = 20;

type StatusOptions = GlobalOptions & { all?: boolean };

const leftOut = ({ views, allViews }: WorstStatus): string[] => [
  "",
  `These are the worst ${views.length} of ${count(allViews)} views and the largest logs, by the last sample.`,
  `Counts from ${count(MOST_ROWS_COUNTED)} rows on are estimates. --all lists everything.`,
];

async function statusOfAll(db: Database, options: StatusOptions): Promise<void> {
  const worst = options.all || options.json ? undefined : await readWorstStatus(db);
  const [views, logs, scheduler] = await Promise.all([
    worst?.views ?? readViews(db),
    worst?.logs ?? readLogs(db),
    readScheduler(db),
  ]);
  printResult(options, { views, logs, scheduler }, [
    ...(views.length > 0 ? viewsTable(views) : ["There are no views. Make one with `tidemark create`."]),
    ...(logs.length > 0 ? ["", ...logsTable(logs)] : []),
    ...(worst ? leftOut(worst) : []),
    ...section("Notes:", views.flatMap(viewNotes)),
    "",
    ...describeScheduler(scheduler),
  ]);
}

async function statusOfView(db: Database, name: string, options: GlobalOptions): Promise<void> {
  const { id } = await findView(db, name);
  const views = await readViews(db, id);
  const pending = await readPendingTasks(db, id, TASKS_SHOWN);
  const scheduler = await readScheduler(db);
  printResult(options, { ...views[0], pending, scheduler }, [
    ...viewsTable(views),
    "",
    ...describePendingTasks(pending),
    ...section("Notes:", views.flatMap(viewNotes)),
    "",
    ...describeScheduler(scheduler),
  ]);
}

export function addStatus(program: Command): void {
  program
    .command("status")
    .description("show each view's lag and each log's backlog, or one view's pending tasks")
    .argument("[name]", "the view")
    .option("--all", "list every view and log, however many there are")
    .action((name: string | undefined, _, command: Command) => {
      const options: StatusOptions = command.optsWithGlobals();
      return withCatalog(options, (db) =>
        name === undefined ? statusOfAll(db, options) : statusOfView(db, name, options),
      );
    });
}
