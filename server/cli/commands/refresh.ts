import type { Command } from "commander";
import type { Problem } from "../../errors";
import { findView } from "../../views/find";
import { type RefreshOptions, type RefreshOutcome, refreshView } from "../../views/refresh";
import { count, counted, duration } from "../format";
import type { GlobalOptions } from "../options";
import { printJson, printLines } from "../output";
import { printProblem, toProblem } from "../problem";
import { methodOption } from "../view-settings";
import { withCatalog } from "../with-database";

type Attempt = RefreshOutcome | { name: string; error: Problem };

export function describeRefresh(outcome: RefreshOutcome): string {
  const { name, method, reason, refreshScn, durationMs, logRows, rowsAdded, rowsRemoved } = outcome;
  const read = logRows === null ? "" : `${counted(logRows, "log row")} read, `;
  const work = `${read}${counted(rowsAdded, "row")} added, ${count(rowsRemoved)} removed`;
  return `${name}: ${method} refresh to SCN ${refreshScn} in ${duration(durationMs)}, ${work}${reason ? ` (${reason})` : ""}`;
}

function printAttempt(attempt: Attempt): void {
  if (!("error" in attempt)) printLines([describeRefresh(attempt)]);
  else if (attempt.error.message.startsWith(attempt.name)) printProblem(attempt.error);
  else printProblem({ ...attempt.error, message: `${attempt.name}: ${attempt.error.message}` });
}

function refresh(typedNames: string[], options: GlobalOptions & RefreshOptions): Promise<void> {
  return withCatalog(options, async (db, signal) => {
    // A misspelt name stops the command before any work; a failed refresh does not stop the others.
    const names = new Set<string>();
    for (const typed of typedNames) names.add((await findView(db, typed)).name);
    const attempts: Attempt[] = [];
    for (const name of names) {
      const attempt = await refreshView(db, name, options).catch((error) => ({
        name,
        error: toProblem(error),
      }));
      signal.throwIfAborted();
      attempts.push(attempt);
      if (!options.json) printAttempt(attempt);
      if ("error" in attempt) process.exitCode = 1;
    }
    if (options.json) printJson(attempts);
  });
}

export function addRefresh(program: Command): void {
  program
    .command("refresh")
    .description("bring views up to date, one after another")
    .argument("<name...>", "the views")
    .addOption(methodOption("--method <method>", "use this instead of each view's own method"))
    .option("--nested", "first refresh the Tidemark views that each one reads, all at one snapshot")
    .action((names: string[], _, command: Command) => refresh(names, command.optsWithGlobals()));
}
