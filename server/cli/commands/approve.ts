import type { Command } from "commander";
import { approveRebuild } from "../../views/rebuild/approve";
import type { GlobalOptions } from "../options/global";
import { duration } from "../output/format";
import { printResult } from "../output/print";
import { schedulerWarningLines } from "../output/scheduler-warning";
import { withCatalog } from "../with-database";

function approve(name: string, options: GlobalOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const view = await approveRebuild(db, name);
    printResult(options, view, [
      `Approved a complete refresh of ${view.name}. It starts once no other large one is running.`,
      ...(view.expectedMs === null ? [] : [`It should take about ${duration(view.expectedMs)}.`]),
      ...(await schedulerWarningLines(db)),
    ]);
  });
}

export function addApprove(program: Command): void {
  program
    .command("approve")
    .description("let the scheduler run the complete refresh that a view is waiting for")
    .argument("<name>", "the view")
    .action((name: string, _, command: Command) => approve(name, command.optsWithGlobals()));
}
