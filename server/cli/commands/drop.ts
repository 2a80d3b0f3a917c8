import type { Command } from "commander";
import { dropView, previewDrop } from "../../views/drop";
import type { GlobalOptions } from "../options/global";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { printResult } from "../output/print";
import { withCatalog } from "../with-database";

function drop(name: string, options: GlobalOptions & ConfirmOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const preview = await previewDrop(db, name);
    const effect = [
      preview.keepsView
        ? `${preview.name} is native and stays as it is. Its schedule and refresh history will be dropped.`
        : `${preview.name} will be dropped, with its rows and refresh history.`,
      ...preview.droppedLogs.map(
        (table) => `The log of ${table} will be dropped, as no other view reads it.`,
      ),
    ];
    await requireConsent(options, effect, `Drop ${preview.name}?`);
    const dropped = await dropView(db, name);
    printResult(options, dropped, [
      `Dropped ${dropped.keepsView ? "the schedule and history of " : ""}${dropped.name}.`,
      ...dropped.droppedLogs.map((table) => `Dropped the log of ${table}.`),
    ]);
  });
}

export function addDrop(program: Command): void {
  program
    .command("drop")
    .description("drop a view, and the logs that it leaves without readers")
    .argument("<name>", "the view")
    .addOption(yesOption())
    .action((name: string, _, command: Command) => drop(name, command.optsWithGlobals()));
}
