import type { Command } from "commander";
import type { PublicationConsent } from "../../catalog/publications";
import type { ReplacedView } from "../../views/replace/succeed";
import type { GlobalOptions } from "../options/global";
import { showingBuild } from "../output/build-progress";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { section } from "../output/format";
import { printJson, printLines, printResult } from "../output/print";
import { usageError } from "../output/problem";
import { withCatalog } from "../with-database";
import { allowPublicationOption } from "./install";
import { describeRefresh } from "./refresh";

async function rebind(
  names: string[],
  options: GlobalOptions & PublicationConsent & { all?: boolean },
): Promise<void> {
  if (Boolean(options.all) === names.length > 0)
    throw usageError("Name the views, or give --all.", "`tidemark doctor` lists those that need it.");
  const { rebindOrder, rebindView } = await import("../../views/replace/rebind");
  await withCatalog(options, async (db) => {
    const views: ReplacedView[] = [];
    for (const name of await rebindOrder(db, options.all ? null : names)) {
      const view = await showingBuild(name, (onProgress) => rebindView(db, name, options, onProgress));
      views.push(view);
      if (!options.json)
        printLines([
          `Rebound ${name}.`,
          ...view.notes,
          ...(view.refresh ? [describeRefresh(view.refresh)] : []),
        ]);
    }
    if (options.json) printJson(views);
    else if (views.length === 0) printLines(["No view needs it."]);
  });
}

async function unbind(
  table: string,
  options: GlobalOptions & ConfirmOptions & { column?: string },
): Promise<void> {
  const { previewUnbind, unbindTable } = await import("../../views/replace/rebind");
  await withCatalog(options, async (db) => {
    const affected = await previewUnbind(db, table, options.column);
    if (affected.length === 0) return printResult(options, { unbound: [] }, ["No Tidemark view reads it."]);
    const effect = section(
      "Until `tidemark rebind` these cannot be refreshed, and real-time ones cannot be read:",
      affected,
    );
    await requireConsent(options, effect, "Unbind them?");
    const unbound = await unbindTable(db, table, options.column);
    printResult(options, { unbound }, [
      ...unbound.map((name) => `Unbound ${name}.`),
      "Alter the table, then run `tidemark rebind --all`.",
    ]);
  });
}

export function addRebind(program: Command): void {
  program
    .command("rebind")
    .description("make views again from their saved text, after a table was rebuilt or altered")
    .argument("[name...]", "the views")
    .option("--all", "every view that the doctor says needs it")
    .addOption(allowPublicationOption())
    .action((names: string[], _, command: Command) => rebind(names, command.optsWithGlobals()));
  program
    .command("unbind")
    .description("let go of a table, so that a column that views read can be retyped")
    .argument("<table>", "the table")
    .option("--column <name>", "only the views that read this column")
    .addOption(yesOption())
    .action((table: string, _, command: Command) => unbind(table, command.optsWithGlobals()));
}
