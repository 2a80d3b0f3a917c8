import type { Command } from "commander";
import { formatBytes } from "../../catalog/reads/format";
import { readLogIds } from "../../catalog/reads/status";
import type { Database } from "../../database/connect";
import type { PurgeRun } from "../../logs/purge/read";
import { runPurge } from "../../logs/purge/run";
import { startPurge } from "../../logs/purge/start";
import { analyseLog, type LogAnalysis } from "../../logs/watermark/analyse";
import type { GlobalOptions } from "../options/global";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { count, counted, table } from "../output/format";
import { printJson, printLines, printResult } from "../output/print";
import { showProgress } from "../output/progress";
import { withCatalog } from "../with-database";

interface PurgeOptions extends GlobalOptions, ConfirmOptions {
  dryRun?: boolean;
}

const NOTHING = "Nothing to purge.";

const about = ({ isEstimate }: { isEstimate: boolean }): string => (isEstimate ? "about " : "");

function describeEffect(logs: LogAnalysis[]): string[] {
  if (logs.length === 0) return [];
  return table(
    [
      { title: "LOG OF", cell: (log) => log.table },
      { title: "WATERMARK", cell: (log) => String(log.watermark), numeric: true },
      { title: "HELD BY", cell: (log) => log.heldBy },
      { title: "ROWS TO GO", cell: (log) => about(log) + count(log.rowsToGo), numeric: true },
      { title: "SIZE TO GO", cell: (log) => formatBytes(log.bytesToGo), numeric: true },
      { title: "ROWS TO STAY", cell: (log) => about(log) + count(log.rowsToStay), numeric: true },
      { title: "SIZE TO STAY", cell: (log) => formatBytes(log.bytesToStay), numeric: true },
    ],
    logs,
  );
}

function describeRun(run: PurgeRun): string {
  const outcome = run.status === "done" ? "purged" : `${run.status} after`;
  return `${run.table}: ${outcome} ${about(run)}${counted(run.purgedRows, "row")}, ${formatBytes(run.freedBytes)} freed`;
}

/** The ceiling keeps the purge from passing what was shown, however long the question stayed open. */
async function purgeLog(db: Database, log: LogAnalysis, signal: AbortSignal): Promise<PurgeRun> {
  const runId = await startPurge(db, log.logId, { ceiling: log.ceiling });
  const progress = await showProgress(log.table);
  return runPurge(db, runId, {
    signal,
    onProgress: (run) =>
      progress.update(`${run.table}: ${count(run.purgedRows)} of ${counted(run.expectedRows, "row")}`),
  }).finally(progress.clear);
}

async function purge(
  db: Database,
  name: string | undefined,
  options: PurgeOptions,
  signal: AbortSignal,
): Promise<void> {
  const logs: LogAnalysis[] = [];
  for (const log of name === undefined ? await readLogIds(db) : [name]) logs.push(await analyseLog(db, log));
  // A sample may miss the few rows that could go.
  const due = logs.filter((log) => log.rowsToGo > 0 || log.bytesToGo > 0 || log.isEstimate);
  if (options.dryRun || due.length === 0) {
    return printResult(options, { logs, runs: [] }, [
      ...describeEffect(logs),
      ...(due.length ? [] : [NOTHING]),
    ]);
  }
  await requireConsent(options, describeEffect(logs), `Purge ${counted(due.length, "log")}?`);
  const runs: PurgeRun[] = [];
  for (const log of due) {
    if (signal.aborted) break;
    const run = await purgeLog(db, log, signal);
    runs.push(run);
    if (!options.json) printLines([describeRun(run)]);
  }
  if (options.json) printJson({ logs, runs });
  if (runs.filter((run) => run.status === "done").length < due.length) process.exitCode = 1;
}

export function addPurge(program: Command): void {
  program
    .command("purge")
    .description("remove the log rows that every view has read; Ctrl-C cancels")
    .argument("[table]", "the table whose log to purge (default: every log)")
    .option("--dry-run", "show what would go and stay, and remove nothing")
    .addOption(yesOption())
    .action((name: string | undefined, _, command: Command) => {
      const options = command.optsWithGlobals();
      return withCatalog(options, (db, signal) => purge(db, name, options, signal), { stopsItself: true });
    });
}
