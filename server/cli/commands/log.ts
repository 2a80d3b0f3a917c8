import type { Command } from "commander";
import { formatBytes } from "../../catalog/reads/format";
import { analyseLog, type LogAnalysis, type LogBlocker, type LogReader } from "../../logs/watermark/analyse";
import { BLOCKER_CAUSES, blockerName } from "../../logs/watermark/analysis";
import type { GlobalOptions } from "../options/global";
import { type Column, count, duration, section, table } from "../output/format";
import { printResult } from "../output/print";
import { withCatalog } from "../with-database";

const seconds = (value: number): string => duration(value * 1000);

const READERS: Column<LogReader>[] = [
  { title: "VIEW", cell: (view) => view.name },
  { title: "METHOD", cell: (view) => view.refreshMethod },
  { title: "SCN", cell: (view) => view.scn?.toString() ?? null, numeric: true },
  {
    title: "UNREAD",
    cell: ({ pendingBytes }) => (pendingBytes === null ? null : formatBytes(pendingBytes)),
    numeric: true,
  },
  { title: "WOULD FREE", cell: (view) => formatBytes(view.freedBytes), numeric: true },
  {
    title: "COUNTS",
    cell: (view) => (view.holds ? "yes, and sets the watermark" : view.counts ? "yes" : view.reason),
  },
];

const BLOCKERS: Column<LogBlocker>[] = [
  { title: "PID", cell: blockerName },
  { title: "ROLE", cell: (blocker) => blocker.role },
  { title: "APPLICATION", cell: (blocker) => blocker.application },
  {
    title: "AGE",
    cell: ({ ageSeconds }) => (ageSeconds === null ? null : seconds(ageSeconds)),
    numeric: true,
  },
  { title: "DELAYS", cell: (blocker) => formatBytes(blocker.bytes), numeric: true },
  { title: "BECAUSE IT", cell: (blocker) => BLOCKER_CAUSES[blocker.cause] },
];

function describeLog(log: LogAnalysis): string[] {
  const { bytesPerHour, windowSeconds, cap, secondsToCap } = log;
  const about = log.isEstimate ? "about " : "";
  const reach = windowSeconds === null ? "" : `, and reaches back ${seconds(windowSeconds)}`;
  const outlook = !secondsToCap ? "" : `, which it would reach in ${seconds(secondsToCap)}`;
  return [
    `The log of ${log.table} is ${formatBytes(log.bytes)} in ${log.stones.length} stones${reach}.`,
    ...(bytesPerHour === null
      ? []
      : [`It changes by ${formatBytes(Math.round(bytesPerHour), true)} an hour.`]),
    cap === null
      ? "It has no cap."
      : `${log.bytes > cap ? "It is over its cap of" : "Its cap is"} ${formatBytes(cap)}${outlook}.`,
    `A purge to SCN ${log.watermark} would remove ${about}${count(log.rowsToGo)} of its rows (${formatBytes(log.bytesToGo)}) and leave ${about}${count(log.rowsToStay)}.`,
    ...(log.isRetained ? ["Its minimum retention keeps a purge short of that SCN."] : []),
    ...section("Views:", log.readers.length ? table(READERS, log.readers) : []),
    ...section(
      "Open transactions that delay the return of its space:",
      log.blockers.length ? table(BLOCKERS, log.blockers) : [],
    ),
  ];
}

export function addLog(program: Command): void {
  program
    .command("log")
    .description("analyse a log: who holds it, what would free it, and how fast it grows")
    .argument("<table>", "the table whose log it is")
    .action((name: string, _, command: Command) => {
      const options: GlobalOptions = command.optsWithGlobals();
      return withCatalog(options, async (db) => {
        const log = await analyseLog(db, name);
        printResult(options, log, describeLog(log));
      });
    });
}
