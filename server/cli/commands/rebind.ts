import type { Command } from "commander";
import type { PublicationConsent } from "../../catalog/publications";
import { TidemarkError } from "../../errors";
import type { ReplacedView } from "../../views/replace/succeed";
import type { GlobalOptions } from "../options/global";
import { showingBuild } from "../output/build-progress";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { type Failure, failure, printFailure } from "../output/failure";
import { section } from "../output/format";
import { printJson, printLines, printResult } from "../output/print";
import { usageError } from "../output/problem";
import { withCatalog } from "../with-database";
import { allowPublicationOption } from "./install";
import { describeRefresh } from "./refresh";

type Attempt = ReplacedView | Failure;

function printAttempt(attempt: Attempt): void {
  if ("error" in attempt) printFailure(attempt);
  else
    printLines([
      `Rebound ${attempt.name}.`,
      ...attempt.notes,
      ...(attempt.refresh ? [describeRefresh(attempt.refresh)] : []),
    ]);
}

function leftWaiting(name: string, beneath: string): TidemarkError {
  return new TidemarkError(
    "upstream_failed",
    `${name} was not rebound, because it reads ${beneath}, which was not.`,
    `Rebind it after ${beneath}.`,
  );
}

async function rebind(
  names: string[],
  options: GlobalOptions & PublicationConsent & { all?: boolean },
): Promise<void> {
  if (Boolean(options.all) === names.length > 0)
    throw usageError("Name the views, or give --all.", "`tidemark doctor` lists those that need it.");
  const { rebindOrder, rebindView } = await import("../../views/replace/rebind");
  await withCatalog(options, async (db, signal) => {
    const attempts: Attempt[] = [];
    for (const { name, reads } of await rebindOrder(db, options.all ? null : names)) {
      // Bound to the old columns of a view that failed, it would keep that one from changing their types.
      const beneath = attempts.find((earlier) => "error" in earlier && reads.includes(earlier.name));
      const attempt = beneath
        ? failure(name, leftWaiting(name, beneath.name))
        : await showingBuild(name, (onProgress) => rebindView(db, name, options, onProgress)).catch((error) =>
            failure(name, error),
          );
      signal.throwIfAborted();
      attempts.push(attempt);
      if (!options.json) printAttempt(attempt);
    }
    if (options.json) printJson(attempts);
    else if (attempts.length === 0) printLines(["No view needs it."]);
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
