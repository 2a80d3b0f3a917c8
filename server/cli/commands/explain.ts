import type { Command } from "commander";
import type { Explanation } from "../../views/explain";
import type { GlobalOptions } from "../options/global";
import { type QuerySource, readQuery, withQuerySource } from "../options/query-source";
import { section, table } from "../output/format";
import { printResult } from "../output/print";
import { usageError } from "../output/problem";
import { withCatalog } from "../with-database";

/** What a DBA could act on. */
export function describeAdvice({ reasons, indexes }: Explanation): string[] {
  return [
    ...section("Why every refresh is complete:", reasons),
    ...section("Indexes that would help:", indexes),
  ];
}

function describeExplanation(explanation: Explanation): string[] {
  const { fast, tables, operators } = explanation;
  const plan = table(
    [
      { title: "OPERATOR", cell: ({ depth, operator }) => "  ".repeat(depth) + operator },
      { title: "STRATEGY", cell: ({ strategy }) => strategy },
      { title: "COST", cell: ({ cost }) => cost },
    ],
    operators,
  );
  return [
    fast ? "Fast refresh is possible." : "Fast refresh is not possible.",
    ...section("Tables:", tables),
    ...section("Plan:", operators.length > 0 ? plan : []),
    ...describeAdvice(explanation),
  ];
}

async function explain(name: string | undefined, options: GlobalOptions & QuerySource): Promise<void> {
  if ((name === undefined) === ((options.query ?? options.file) === undefined)) {
    throw usageError(
      "explain takes either a view's name or a query.",
      "Give one of NAME, --query and --file.",
    );
  }
  const query = await readQuery(options);
  const { explainQuery, explainView } = await import("../../views/explain");
  await withCatalog(options, async (db) => {
    const explanation = await (name === undefined ? explainQuery(db, query ?? "") : explainView(db, name));
    printResult(options, explanation, describeExplanation(explanation));
  });
}

export function addExplain(program: Command): void {
  withQuerySource(program.command("explain"))
    .description("say whether and how a view or a query can refresh fast")
    .argument("[name]", "an existing view")
    .action((name: string | undefined, _, command: Command) => explain(name, command.optsWithGlobals()));
}
