import type { Command } from "commander";
import { verifyView } from "../../views/verify";
import type { GlobalOptions } from "../options/global";
import { section } from "../output/format";
import { printResult } from "../output/print";
import { withProgress } from "../output/progress";
import { withCatalog } from "../with-database";

function verify(name: string, options: GlobalOptions): Promise<void> {
  return withCatalog(options, async (db) => {
    const result = await withProgress(`Verifying ${name}`, () => verifyView(db, name));
    const { outOfDateBecause } = result;
    const differences = [
      outOfDateBecause
        ? `${result.name} is out of date, because ${outOfDateBecause}.`
        : `${result.name} differs from its query.`,
      ...(outOfDateBecause ? ["That it differs from its query is therefore no sign of a fault."] : []),
      ...section("Rows that the view lacks:", result.missing),
      ...section("Rows that the view should not have:", result.extra),
      "",
      outOfDateBecause
        ? "Refresh it with --method complete, then verify it again."
        : "To rebuild it, refresh it with --method complete.",
    ];
    printResult(options, result, result.equal ? [`${result.name} equals its query.`] : differences);
    if (!result.equal) process.exitCode = 1;
  });
}

export function addVerify(program: Command): void {
  program
    .command("verify")
    .description("compare a view with its query, changing nothing")
    .argument("<name>", "the view")
    .action((name: string, _, command: Command) => verify(name, command.optsWithGlobals()));
}
