import type { Command } from "commander";
import { section } from "../format";
import type { GlobalOptions } from "../options";
import { printResult } from "../output";
import { readLogs, readViews } from "../read-status";
import { logsTable, viewsTable } from "../status-tables";
import { withCatalog } from "../with-database";

function status(options: GlobalOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const views = await readViews(db);
    const logs = await readLogs(db);
    const reasons = views
      .filter((view) => view.stateReason)
      .map((view) => `${view.name}: ${view.stateReason}`);
    printResult(options, { views, logs }, [
      ...(views.length > 0 ? viewsTable(views) : ["There are no views. Make one with `tidemark create`."]),
      ...(logs.length > 0 ? ["", ...logsTable(logs)] : []),
      ...section("Notes:", reasons),
    ]);
  });
}

export function addStatus(program: Command): void {
  program
    .command("status")
    .description("show each view's lag and each log's backlog")
    .action((_, command: Command) => status(command.optsWithGlobals()));
}
