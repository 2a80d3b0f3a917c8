import type { Command } from "commander";
import { readViews } from "../../catalog/reads/status";
import type { Database } from "../../database/connect";
import { parseVerifyEvery, setVerifyEvery } from "../../monitoring/verify/schedule";
import { whileEnrolling } from "../../native/schedule/enrol";
import { findView } from "../../views/find";
import {
  parseRetention,
  previewRetention,
  type RetentionPeriod,
  setRetention,
} from "../../views/retention/period";
import { requireSchedule } from "../../views/schedule/schedule";
import type { GlobalOptions } from "../options/global";
import { type ViewSettingOptions, viewSettings, withViewSettings } from "../options/view-settings";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { counted, section } from "../output/format";
import { printResult } from "../output/print";
import { usageError } from "../output/problem";
import { viewNotes } from "../output/status-notes";
import { viewsTable } from "../output/status-tables";
import { withCatalog } from "../with-database";

interface AlterOptions extends GlobalOptions, ViewSettingOptions, ConfirmOptions {
  retention?: string;
  verifyEvery?: string;
}

async function confirmLostHistory(
  db: Database,
  name: string,
  days: RetentionPeriod,
  options: ConfirmOptions,
): Promise<void> {
  const records = await previewRetention(db, name, days);
  if (records === 0) return;
  const effect = `The next statistics round will delete ${counted(records, "refresh record")} of ${name}.`;
  await requireConsent(options, [effect], "Change the retention period?");
}

async function alter(typedName: string, options: AlterOptions): Promise<void> {
  const settings = viewSettings(options);
  const hasSettings = Object.values(settings).some((value) => value !== undefined);
  const days = options.retention === undefined ? undefined : parseRetention(options.retention);
  if (!hasSettings && days === undefined && options.verifyEvery === undefined) {
    throw usageError(
      "There is nothing to change.",
      "Give --refresh, --real-time, --target-lag, --cron, --on-demand, --pause, --resume, --retention or --verify-every.",
    );
  }
  const { alterView } = await import("../../views/alter");
  await withCatalog(options, async (db) => {
    await requireSchedule(db, settings);
    // Whatever can be refused comes first, so that a refusal changes nothing.
    const every =
      options.verifyEvery === undefined ? undefined : await parseVerifyEvery(db, options.verifyEvery);
    const id = await whileEnrolling(db, typedName, async () => {
      const { id, name } = await findView(db, typedName);
      if (days !== undefined) await confirmLostHistory(db, name, days, options);
      if (hasSettings) await alterView(db, name, settings);
      if (days !== undefined) await setRetention(db, name, days);
      if (every !== undefined) await setVerifyEvery(db, name, every);
      return id;
    });
    const views = await readViews(db, id);
    printResult(options, views[0], [...viewsTable(views), ...section("Notes:", views.flatMap(viewNotes))]);
  });
}

export function addAlter(program: Command): void {
  withViewSettings(program.command("alter"))
    .description("change a view's settings")
    .argument("<name>", "the view")
    .option(
      "--retention <days>",
      'days of refresh history to keep, -1 or "never" to keep it all, or "default"; it does not shrink logs',
    )
    .option(
      "--verify-every <interval>",
      'have `serve` compare the view with its query this often, such as 6h, or "off"',
    )
    .addOption(yesOption())
    .action((name: string, _, command: Command) => alter(name, command.optsWithGlobals()));
}
