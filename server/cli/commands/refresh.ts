import type { Command } from "commander";
import type { Database } from "../../database/connect";
import { enrolIfNative } from "../../native/schedule/enrol";
import { findView } from "../../views/find";
import { findDependents } from "../../views/nested/dependents";
import { type RefreshOptions, type RefreshOutcome, refreshViews } from "../../views/refresh";
import { collect, type GlobalOptions } from "../options/global";
import { methodOption } from "../options/view-settings";
import { type Failure, failure, printFailure } from "../output/failure";
import { count, counted, duration } from "../output/format";
import { printJson, printLines } from "../output/print";
import { usageError } from "../output/problem";
import { withProgress } from "../output/progress";
import { withCatalog } from "../with-database";

interface RefreshCommandOptions extends GlobalOptions, RefreshOptions {
  dependentsOf?: string[];
  separately?: boolean;
}

type Attempt = RefreshOutcome | Failure;

export function describeRefresh(outcome: RefreshOutcome): string {
  const { name, method, reason, refreshScn, durationMs, logRows, rowsAdded, rowsRemoved } = outcome;
  const read = logRows === null ? "" : `${counted(logRows, "log row")} read, `;
  const work = `${read}${counted(rowsAdded, "row")} added, ${count(rowsRemoved)} removed`;
  return `${name}: ${method} refresh to SCN ${refreshScn} in ${duration(durationMs)}, ${work}${reason ? ` (${reason})` : ""}`;
}

function printAttempt(attempt: Attempt): void {
  if ("error" in attempt) printFailure(attempt);
  else printLines([describeRefresh(attempt)]);
}

async function namedViews(db: Database, typedNames: string[], tables: string[]): Promise<string[]> {
  const names: string[] = [];
  for (const typed of typedNames) await enrolIfNative(db, typed);
  for (const typed of typedNames) names.push((await findView(db, typed)).name);
  for (const table of tables) names.push(...(await findDependents(db, table)));
  return [...new Set(names)];
}

function refresh(typedNames: string[], options: RefreshCommandOptions): Promise<void> {
  const { dependentsOf = [], separately } = options;
  if (typedNames.length + dependentsOf.length === 0) {
    throw usageError("No view is named.", "Name some, or give a table with --dependents-of.");
  }
  return withCatalog(options, async (db, signal) => {
    // A misspelt name stops the command before any work.
    const names = await namedViews(db, typedNames, dependentsOf);
    const attempts: Attempt[] = [];
    for (const set of separately ? names.map((name) => [name]) : [names]) {
      const title = `Refreshing ${set.length === 1 ? set[0] : counted(set.length, "view")}`;
      const made = await withProgress(title, () => refreshViews(db, set, options)).catch(
        (error): Attempt[] => {
          if (set.length > 1) throw error;
          return set.map((name) => failure(name, error));
        },
      );
      signal.throwIfAborted();
      attempts.push(...made);
      if (!options.json) made.forEach(printAttempt);
    }
    if (options.json) printJson(attempts);
  });
}

export function addRefresh(program: Command): void {
  program
    .command("refresh")
    .description("bring views up to date, all or none, to one snapshot")
    .argument("[name...]", "the views")
    .addOption(methodOption("--method <method>", "use this instead of each view's own method"))
    .option("--nested", "also refresh the Tidemark views that they read, upstream first")
    .option(
      "--dependents-of <table>",
      "add every view that depends on this table or view; may be repeated",
      collect,
    )
    .option("--separately", "give each view its own transaction, and go on after one that fails")
    .action((names: string[], _, command: Command) => refresh(names, command.optsWithGlobals()));
}
