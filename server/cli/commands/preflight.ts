import type { Command } from "commander";
import type { Check } from "../../preflight/check";
import { preflight } from "../../preflight/preflight";
import { collect, type GlobalOptions } from "../options/global";
import { type Column, section, table } from "../output/format";
import { printResult } from "../output/print";
import { withDatabase } from "../with-database";

const COLUMNS: Column<Check>[] = [
  { title: "CHECK", cell: (check) => check.subject },
  { title: "STATUS", cell: (check) => check.status },
  { title: "DETAIL", cell: (check) => check.detail },
];

function fixesOf(checks: Check[], wanted: Check["status"]): string[] {
  return [...new Set(checks.flatMap(({ status, fixes }) => (status === wanted ? fixes : [])))];
}

function check(tables: string[], options: GlobalOptions & { schema?: string[] }): Promise<void> {
  return withDatabase(options, async (db) => {
    const checks = await preflight(db, { tables, schemas: options.schema });
    const ready = checks.every(({ status }) => status !== "failed");
    const fixes = fixesOf(checks, "failed");
    printResult(options, { ready, checks, fixes }, [
      ...table(COLUMNS, checks),
      ...section("Have an administrator run, in this database:", fixes),
      ...section("Optional:", fixesOf(checks, "advised")),
    ]);
    if (!ready) process.exitCode = 1;
  });
}

export function addPreflight(program: Command): void {
  program
    .command("preflight")
    .description("check the server's version and this role's rights, and print the missing GRANTs")
    .argument("[table...]", "the tables that views will read")
    .option(
      "--schema <name>",
      "where views will be created (default: the current schema); may be repeated",
      collect,
    )
    .action((tables: string[], _, command: Command) => check(tables, command.optsWithGlobals()));
}
