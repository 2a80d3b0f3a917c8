import type { Command } from "commander";
import type { Ejection } from "../../native/eject";
import type { Affected } from "../../native/swap/survey";
import { dependentLine } from "../../native/wording";
import type { GlobalOptions } from "../options/global";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { section } from "../output/format";
import { printResult } from "../output/print";
import { withProgress } from "../output/progress";
import { withCatalog } from "../with-database";

export function describeDependents(dependents: Affected[]): string[] {
  return section("Dependents:", dependents.map(dependentLine));
}

function describeAftermath({ name, needsRefreshing }: Ejection): string[] {
  return needsRefreshing ? [`${name} then changes only with REFRESH MATERIALIZED VIEW.`] : [];
}

async function eject(name: string, options: GlobalOptions & ConfirmOptions): Promise<void> {
  const { ejectView, previewEjection } = await import("../../native/eject");
  await withCatalog(options, async (db) => {
    const preview = await previewEjection(db, name);
    const effect = [
      `${preview.name} will become a native materialized view of its query, and lose its refresh history.`,
      ...describeAftermath(preview),
      ...describeDependents(preview.dependents),
      ...section("Cannot be kept:", preview.notKept),
    ];
    await requireConsent(options, effect, `Eject ${preview.name}?`);
    const ejection = await withProgress(`Building ${preview.name}`, () => ejectView(db, name));
    printResult(options, ejection, [
      `${ejection.name} is a native materialized view of its query.`,
      ...section("Not kept:", ejection.notKept),
    ]);
  });
}

export function addEject(program: Command): void {
  program
    .command("eject")
    .description("make a view a native materialized view, built alongside and swapped in")
    .argument("<name>", "a view that Tidemark adopted or created")
    .addOption(yesOption())
    .action((name: string, _, command: Command) => eject(name, command.optsWithGlobals()));
}
