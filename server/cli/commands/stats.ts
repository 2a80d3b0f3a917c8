import { type Command, Option } from "commander";
import type { Database } from "../../database/connect";
import { findView } from "../../views/find";
import {
  type LastRecord,
  type RefreshDetails,
  readLastRecord,
  readRefreshDetails,
} from "../../views/statistics/details";
import { changeStatsLevel, readStatsLevel } from "../../views/statistics/level";
import { type HistoryPurge, previewHistoryPurge, purgeHistory } from "../../views/statistics/purge";
import type { GlobalOptions } from "../options/global";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { count, counted, duration, indented, section, table } from "../output/format";
import { printResult } from "../output/print";
import { usageError } from "../output/problem";
import { withCatalog } from "../with-database";

interface StatsOptions extends GlobalOptions, ConfirmOptions {
  level?: string;
  purgeOlderThan?: string;
  dryRun?: boolean;
}

function describeRecord({ startedAt, method, success, reason, refreshScn, durationMs }: LastRecord): string {
  const outcome = success ? `was ${method}, to SCN ${refreshScn} in ${duration(durationMs ?? 0)}` : "failed";
  return `Its last recorded refresh, at ${startedAt}, ${outcome}${reason ? ` (${reason})` : ""}.`;
}

function describeDetails({ changes, statements }: RefreshDetails): string[] {
  const tables = table(
    [
      { title: "TABLE", cell: (log) => log.table },
      { title: "INSERTS", cell: (log) => count(log.inserts), numeric: true },
      { title: "UPDATES", cell: (log) => count(log.updates), numeric: true },
      { title: "DELETES", cell: (log) => count(log.deletes), numeric: true },
      { title: "LOG ROWS", cell: (log) => count(log.logRows), numeric: true },
      { title: "CONDENSED", cell: (log) => count(log.condensedRows), numeric: true },
    ],
    changes,
  );
  const steps = statements.flatMap(({ statement, durationMs, rows, plan }) => [
    `${statement} (${duration(durationMs)}${rows === null ? "" : `, ${counted(rows, "row")}`})`,
    ...indented(plan?.split("\n") ?? []),
  ]);
  return [...section("It applied:", changes.length ? tables : []), ...section("Its statements were:", steps)];
}

function describePurge({ views }: HistoryPurge): string[] {
  if (views.length === 0) return ["No refresh record is that old."];
  return table(
    [
      { title: "VIEW", cell: (view) => view.name },
      { title: "RECORDS TO GO", cell: (view) => count(view.toGo), numeric: true },
      { title: "TO STAY", cell: (view) => count(view.toStay), numeric: true },
    ],
    views,
  );
}

async function purge(db: Database, preview: HistoryPurge, options: StatsOptions): Promise<void> {
  if (options.dryRun || preview.toGo === 0)
    return printResult(options, { ...preview, purged: 0 }, describePurge(preview));
  await requireConsent(options, describePurge(preview), `Delete ${counted(preview.toGo, "refresh record")}?`);
  const purged = await purgeHistory(db, preview);
  printResult(options, { ...preview, purged }, [`Deleted ${counted(purged, "refresh record")}.`]);
}

async function stats(db: Database, name: string | undefined, options: StatsOptions): Promise<void> {
  const olderThan = options.purgeOlderThan;
  if (olderThan !== undefined)
    return purge(db, await previewHistoryPurge(db, { view: name, olderThan }), options);
  if (options.level !== undefined) await changeStatsLevel(db, name, options.level);
  if (name === undefined) {
    const level = await readStatsLevel(db);
    return printResult(options, { level }, [`The default collection level is ${level}.`]);
  }
  const view = await findView(db, name);
  const level = await readStatsLevel(db, view.id);
  const last = await readLastRecord(db, view.id);
  const details = await readRefreshDetails(db, last?.id ?? null);
  printResult(options, { name: view.name, level, last, ...details }, [
    `The collection level of ${view.name} is ${level}.`,
    last ? describeRecord(last) : "No refresh of it is on record.",
    ...describeDetails(details),
  ]);
}

export function addStats(program: Command): void {
  program
    .command("stats")
    .description("show a view's last refresh, set how much refreshes record, or purge their records")
    .argument("[name]", "the view (default: the system's level, or every view's records)")
    .addOption(
      new Option("--level <level>", "none, typical, advanced or default").conflicts("purgeOlderThan"),
    )
    .option("--purge-older-than <age>", 'delete older records, such as "7 days"; 0 deletes all')
    .option("--dry-run", "show what that would delete, and delete nothing")
    .addOption(yesOption())
    .action((name: string | undefined, _, command: Command) => {
      const options: StatsOptions = command.optsWithGlobals();
      if (options.dryRun && options.purgeOlderThan === undefined) {
        throw usageError("There is no purge to preview.", "Give --purge-older-than, or leave --dry-run out.");
      }
      return withCatalog(options, (db) => stats(db, name, options));
    });
}
