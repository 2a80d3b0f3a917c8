import type { Command } from "commander";
import { cancelRefresh } from "../../views/running/cancel";
import type { GlobalOptions } from "../options/global";
import { printResult } from "../output/print";
import { withCatalog } from "../with-database";

function cancel(name: string, options: GlobalOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const view = await cancelRefresh(db, name);
    printResult(
      options,
      view,
      view.cancelled
        ? [
            `Cancelled the refresh of ${view.name}. It keeps the rows that it had.`,
            "The scheduler leaves it alone for 5 minutes; `tidemark alter --pause` does so for longer.",
          ]
        : [`No refresh of ${view.name} is running.`],
    );
  });
}

export function addCancel(program: Command): void {
  program
    .command("cancel")
    .description("cancel a view's refresh, whichever server or session runs it")
    .argument("<name>", "the view")
    .action((name: string, _, command: Command) => cancel(name, command.optsWithGlobals()));
}
