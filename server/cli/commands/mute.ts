import { type Command, InvalidArgumentError, Option } from "commander";
import { ALERT_KINDS, type AlertKind } from "../../monitoring/alerts/kinds";
import { type Mute, mute, unmute } from "../../monitoring/alerts/mute";
import type { GlobalOptions } from "../options/global";
import { type Column, counted, table } from "../output/format";
import { printResult } from "../output/print";
import { usageError } from "../output/problem";
import { withCatalog } from "../with-database";

interface MuteOptions extends GlobalOptions {
  alert?: AlertKind;
  all?: boolean;
  for: string;
  reason?: string;
}

export const MUTE_COLUMNS: Column<Mute>[] = [
  { title: "MUTE", cell: ({ id }) => String(id), numeric: true },
  { title: "ALERT", cell: ({ kind }) => kind ?? "all" },
  { title: "SUBJECT", cell: ({ subject }) => subject ?? "all" },
  { title: "UNTIL", cell: ({ until }) => until },
  { title: "BY", cell: ({ actor }) => actor },
  { title: "REASON", cell: ({ reason }) => reason },
];

function runMute(subject: string | undefined, options: MuteOptions): Promise<void> {
  const { alert: kind, all = false, reason } = options;
  // Silencing everything must be asked for, and never follow from an argument that was left out.
  if (all === (subject !== undefined || kind !== undefined))
    throw usageError("It is unclear what to mute.", "Give a subject, --alert, or both; or --all alone.");
  return withCatalog(options, async (db) => {
    const made = await mute(db, { kind, subject, duration: options.for, reason });
    printResult(options, made, table(MUTE_COLUMNS, [made]));
  });
}

function parseMuteId(text: string): number | "all" {
  if (text === "all") return text;
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number that `tidemark alerts` lists, or all.");
}

export function addMute(program: Command): void {
  program
    .command("mute")
    .description("keep alerts from webhooks for a time")
    .argument("[subject]", "a view, table or task (default: every subject)")
    .addOption(new Option("--alert <kind>", "one kind of alert (default: every kind)").choices(ALERT_KINDS))
    .option("--all", "every alert of this database")
    .option("--for <duration>", 'such as "30 min", 6h or "7 days"', "1 hour")
    .option("--reason <text>", "shown with the mute, and in the audit")
    .action((subject: string | undefined, _, command: Command) =>
      runMute(subject, command.optsWithGlobals()),
    );
  program
    .command("unmute")
    .description("end a mute early")
    .argument("<mute>", "its number, or all", parseMuteId)
    .action((id: number | "all", _, command: Command) => {
      const options: GlobalOptions = command.optsWithGlobals();
      return withCatalog(options, async (db) => {
        const ended = await unmute(db, id);
        printResult(options, ended, [`Ended ${counted(ended.length, "mute")}.`]);
      });
    });
}
