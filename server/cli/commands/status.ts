import type { Command } from "commander";
import { readLogs, readViews } from "../../catalog/reads/status";
import type { Database } from "../../database/connect";
import { readPendingTasks } from "../../logs/backlog/pending-tasks";
import { readScheduler } from "../../maintenance/refresher/liveness";
import { findView } from "../../views/find";
import { section } from "../format";
import type { GlobalOptions } from "../options";
import { printResult } from "../output";
import { describePendingTasks, describeScheduler, viewNotes } from "../status-notes";
import { logsTable, viewsTable } from "../status-tables";
import { withCatalog } from "../with-database";

const TASKS_SHOWN = 20;

async function statusOfAll(db: Database, options: GlobalOptions): Promise<void> {
  const [views, logs, scheduler] = await Promise.all([readViews(db), readLogs(db), readScheduler(db)]);
  printResult(options, { views, logs, scheduler }, [
    ...(views.length > 0 ? viewsTable(views) : ["There are no views. Make one with `tidemark create`."]),
    ...(logs.length > 0 ? ["", ...logsTable(logs)] : []),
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
    .action((name: string | undefined, _, command: Command) => {
      const options: GlobalOptions = command.optsWithGlobals();
      return withCatalog(options, (db) =>
        name === undefined ? statusOfAll(db, options) : statusOfView(db, name, options),
      );
    });
}
