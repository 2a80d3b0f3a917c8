import type { Command } from "commander";
import { formatBytes } from "../../catalog/reads/format";
import type { Assessment } from "../../native/assess/assess";
import type { GlobalOptions } from "../options/global";
import { count, counted, section, table } from "../output/format";
import { printResult } from "../output/print";
import { withDatabase } from "../with-database";

function describeViews(views: Assessment["views"]): string[] {
  return table(
    [
      { title: "VIEW", cell: ({ name }) => name },
      { title: "OWNER", cell: ({ owner }) => owner },
      {
        title: "SIZE",
        cell: (view) => (view.isPopulated ? formatBytes(view.estimatedBytes) : "no data"),
        numeric: true,
      },
      { title: "FAST", cell: ({ fast }) => (fast === null ? null : fast ? "yes" : "no") },
      { title: "READS", cell: ({ reads }) => reads.join(", ") || null },
      { title: "READ BY", cell: ({ readBy }) => readBy.join(", ") || null },
    ],
    views,
  );
}

function describeTables({ tables, isStandby }: Assessment): string[] {
  if (tables.length === 0) return [];
  const rows = table(
    [
      { title: "TABLE", cell: (log) => log.table },
      { title: "TRIGGERS", cell: ({ hasLog }) => (hasLog ? "has them" : "new") },
      { title: "VIEWS", cell: ({ views }) => count(views.length), numeric: true },
      { title: "LOG ROW", cell: ({ bytesPerRow }) => formatBytes(bytesPerRow), numeric: true },
      {
        title: "ROWS A DAY",
        cell: ({ rowsPerDay }) => (rowsPerDay === null ? null : count(rowsPerDay)),
        numeric: true,
      },
      {
        title: "GROWTH A DAY",
        cell: ({ bytesPerDay }) => (bytesPerDay === null ? null : formatBytes(bytesPerDay)),
        numeric: true,
      },
    ],
    tables,
  );
  const basis = isStandby
    ? "A standby counts no writes: run this on the primary to see the growth."
    : `Growth is before purging, at the average rate of writes since ${tables[0]?.countedSince}.`;
  return [...rows, basis];
}

function describeAssessment(assessment: Assessment): string[] {
  const { views, indexes } = assessment;
  if (views.length === 0) return ["This database has no materialized views."];
  return [
    `${count(views.filter(({ fast }) => fast).length)} of ${counted(views.length, "materialized view")} could refresh fast.`,
    "",
    ...describeViews(views),
    ...section(
      "Reasons:",
      views.flatMap(({ name, reason }) => (reason ? `${name}: ${reason}` : [])),
    ),
    ...section("Tables that would be logged:", describeTables(assessment)),
    ...section("Indexes that would help:", indexes),
  ];
}

async function run(names: string[], options: GlobalOptions): Promise<void> {
  const { assess } = await import("../../native/assess/assess");
  await withDatabase(options, async (db) => {
    const assessment = await assess(db, names);
    printResult(options, assessment, describeAssessment(assessment));
  });
}

export function addAssess(program: Command): void {
  program
    .command("assess")
    .description("say what Tidemark could do for native materialized views; read-only, and needs no install")
    .argument("[name...]", "the views (default: all)")
    .action((names: string[], _, command: Command) => run(names, command.optsWithGlobals()));
}
