import type { Command } from "commander";
import { catalogRefusal, catalogStatus } from "../../catalog/status";
import type { Uninstallation } from "../../native/uninstall";
import type { GlobalOptions } from "../options/global";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { section } from "../output/format";
import { printResult } from "../output/print";
import { showProgress } from "../output/progress";
import { withDatabase } from "../with-database";

function describeEffect({ views, schedules, tables, callers }: Uninstallation): string[] {
  const unrefreshed = views.filter(({ needsRefreshing }) => needsRefreshing).map(({ name }) => name);
  return [
    ...section(
      "Native materialized views of their queries:",
      views.map(({ name }) => name),
    ),
    ...section(
      "Not kept:",
      views.flatMap(({ name, notKept }) => notKept.map((lost) => `${name}: ${lost}`)),
    ),
    ...section("Left for you to refresh:", [...unrefreshed, ...schedules]),
    ...section("Tables that lose their logs and triggers:", tables),
    ...section("Functions that use schema tidemark, and must change:", callers),
  ];
}

async function run(options: GlobalOptions & ConfirmOptions): Promise<void> {
  const { previewUninstall, uninstall } = await import("../../native/uninstall");
  await withDatabase(options, async (db) => {
    const { state } = await catalogStatus(db);
    if (state === "missing")
      return printResult(options, { changed: false }, ["Tidemark is not installed in this database."]);
    if (state !== "current") throw catalogRefusal(state);
    const effect = describeEffect(await previewUninstall(db));
    await requireConsent(
      options,
      ["Schema tidemark will be dropped, with all history.", ...effect],
      "Uninstall Tidemark?",
    );
    const progress = await showProgress("Uninstalling");
    const done = await uninstall(db, (name) => progress.update(`Building ${name}`)).finally(progress.clear);
    printResult(options, { changed: true, ...done }, ["Uninstalled Tidemark.", ...describeEffect(done)]);
  });
}

export function addUninstall(program: Command): void {
  program
    .command("uninstall")
    .description("remove every trace, leaving each view as a native one; if interrupted, run it again")
    .addOption(yesOption())
    .action((_, command: Command) => run(command.optsWithGlobals()));
}
