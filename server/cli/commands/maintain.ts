import type { Command } from "commander";
import { type RoundLog, runRoundsOnce } from "../../maintenance/rounds/run-once";
import type { GlobalOptions } from "../options/global";
import { type Column, count, duration, section, table } from "../output/format";
import { printResult } from "../output/print";
import { withProgress } from "../output/progress";
import { withCatalog } from "../with-database";

const COLUMNS: Column<RoundLog>[] = [
  { title: "TASK", cell: (log) => log.task },
  { title: "ROUND", cell: (log) => String(log.round), numeric: true },
  { title: "STATUS", cell: (log) => log.status },
  { title: "COST", cell: (log) => duration(log.costMs), numeric: true },
  { title: "FETCHED", cell: (log) => count(log.fetchedViews), numeric: true },
  { title: "FINISHED", cell: (log) => count(log.purgedViews), numeric: true },
  { title: "FAILED", cell: (log) => count(log.failedViews), numeric: true },
  { title: "ROWS PURGED", cell: (log) => count(log.purgedRows), numeric: true },
];

function maintain(options: GlobalOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const logs = await withProgress("Running every task", () => runRoundsOnce(db));
    const troubled = logs.filter((log) => log.status === "fail" || log.failedViews > 0);
    const errors = troubled.map((log) => `${log.task}: ${log.errorMessage} (${log.errorCode})`);
    printResult(options, logs, [...table(COLUMNS, logs), ...section("Errors:", errors)]);
    if (troubled.length > 0) process.exitCode = 1;
  });
}

export function addMaintain(program: Command): void {
  program
    .command("maintain")
    .description("run one round of every maintenance task, then exit")
    .action((_, command: Command) => maintain(command.optsWithGlobals()));
}
