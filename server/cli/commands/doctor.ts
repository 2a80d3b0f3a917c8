import type { Command } from "commander";
import type { Database } from "../../database/connect";
import { diagnose, type Finding } from "../../logs/doctor/diagnose";
import type { Repairs } from "../../logs/doctor/repair";
import type { GlobalOptions } from "../options/global";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { counted, section } from "../output/format";
import { printResult } from "../output/print";
import { withCatalog } from "../with-database";

interface DoctorOptions extends GlobalOptions, ConfirmOptions {
  fix?: boolean;
}

const describe = ({ message, hint, repair }: Finding): string[] => [
  message,
  `  ${hint ?? `--fix: ${repair}`}`,
];

async function doctor(db: Database, options: DoctorOptions): Promise<void> {
  let problems = await diagnose(db);
  let repairs: Repairs = { fixed: [], failed: [] };
  const repairable = problems.filter((finding) => finding.repair);
  if (options.fix && repairable.length > 0) {
    await requireConsent(
      options,
      repairable.flatMap(describe),
      `Fix ${counted(repairable.length, "problem")}?`,
    );
    const { repairAll } = await import("../../logs/doctor/repair");
    repairs = await repairAll(db, repairable);
    problems = await diagnose(db);
  }
  printResult(options, { problems, ...repairs }, [
    ...(problems.length > 0 ? problems.flatMap(describe) : ["No problems."]),
    ...section(
      "Fixed:",
      repairs.fixed.map(({ message }) => message),
    ),
    ...section(
      "Could not be fixed:",
      repairs.failed.map(({ subject, error }) => `${subject}: ${error.message} ${error.hint ?? ""}`.trim()),
    ),
  ]);
  if (problems.length > 0) process.exitCode = 1;
}

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("list problems with views and logs, each with its fix; exit 1 if there are any")
    .option("--fix", "make the fixes that need no decision")
    .addOption(yesOption())
    .action((_, command: Command) => {
      const options = command.optsWithGlobals();
      return withCatalog(options, (db) => doctor(db, options));
    });
}
