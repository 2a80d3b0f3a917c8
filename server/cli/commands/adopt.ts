import type { Command } from "commander";
import type { AdoptionPlan, AdoptOptions } from "../../native/adopt/plan";
import { callLine } from "../../native/wording";
import type { GlobalOptions } from "../options/global";
import { type ViewSettingOptions, viewSettings, withViewSettings } from "../options/view-settings";
import { type ConfirmOptions, requireConsent, yesOption } from "../output/confirm";
import { section } from "../output/format";
import { printResult } from "../output/print";
import { withProgress } from "../output/progress";
import { realTimeWarningLines } from "../output/real-time-warning";
import { schedulerWarningLines } from "../output/scheduler-warning";
import { withCatalog } from "../with-database";
import { describeDependents } from "./eject";
import { describeAdvice } from "./explain";
import { allowPublicationOption } from "./install";

interface Options extends GlobalOptions, ConfirmOptions, ViewSettingOptions {
  replace?: boolean;
  dryRun?: boolean;
  allowComplete?: boolean;
  allowPublication?: boolean;
}

function describeCalls({ replace, calls, notSearched }: AdoptionPlan): string[] {
  if (!replace) return [];
  return section("Calls that must change to tidemark.refresh(), or go:", [
    ...calls.map(callLine),
    ...(calls.length === 0 ? ["None was found."] : []),
    `Not searched: ${[...notSearched, "your application's code"].join(", ")}.`,
  ]);
}

function describePlan(plan: AdoptionPlan): string[] {
  return [
    plan.replace
      ? "As a Tidemark view, it cannot be refreshed with REFRESH MATERIALIZED VIEW."
      : "It stays a materialized view, and REFRESH MATERIALIZED VIEW copies a real-time view of its query.",
    ...section("Logged tables:", plan.explanation.tables),
    ...section("Indexes kept:", plan.indexes),
    ...describeDependents(plan.dependents),
    ...describeCalls(plan),
    ...describeAdvice(plan.explanation),
  ];
}

async function adopt(name: string, options: Options): Promise<void> {
  const { adoptView } = await import("../../native/adopt/adopt");
  const { previewAdoption } = await import("../../native/adopt/plan");
  const { replace, allowComplete, allowPublication } = options;
  const wanted: AdoptOptions = { ...viewSettings(options), replace, allowComplete, allowPublication };
  await withCatalog(options, async (db) => {
    if (options.dryRun) {
      const plan = await previewAdoption(db, name, wanted);
      return printResult(options, plan, [
        `${plan.name} can be adopted. Nothing was changed.`,
        ...describePlan(plan),
      ]);
    }
    // Only replacing can break a caller.
    if (replace && !options.yes) {
      const plan = await previewAdoption(db, name, wanted);
      await requireConsent(
        options,
        [`${plan.name} will be replaced.`, ...describePlan(plan)],
        `Replace ${plan.name}?`,
      );
    }
    const adoption = await withProgress(`Adopting ${name}`, () => adoptView(db, name, wanted));
    const { maintainedView, refreshProblem } = adoption;
    printResult(options, adoption, [
      `Adopted ${adoption.name}${replace ? "" : `, over ${maintainedView}`}.`,
      ...describePlan(adoption),
      ...(refreshProblem
        ? ["", `Warning: ${maintainedView} still needs a refresh: ${refreshProblem.message}`]
        : []),
      ...(adoption.staysRealTime
        ? [
            "",
            "It stays real-time for a transaction that is still open. End that with `tidemark alter --no-real-time`.",
          ]
        : []),
      ...(await realTimeWarningLines(db, adoption.id)),
      ...(await schedulerWarningLines(db)),
    ]);
  });
}

export function addAdopt(program: Command): void {
  withViewSettings(program.command("adopt"))
    .description("take over a native materialized view, keeping REFRESH MATERIALIZED VIEW working")
    .argument("<name>", "the materialized view")
    .option("--replace", "put a Tidemark view in its place instead, and list the calls that must change")
    .option("--dry-run", "check and show what would happen")
    .option("--allow-complete", "go ahead although the query cannot refresh fast")
    .addOption(allowPublicationOption())
    .addOption(yesOption())
    .addHelpText("after", "\nThe refresh method and schedule are those of the view that Tidemark maintains.")
    .action((name: string, _, command: Command) => adopt(name, command.optsWithGlobals()));
}
