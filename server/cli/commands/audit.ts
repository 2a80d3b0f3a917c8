import { type Command, InvalidArgumentError, Option } from "commander";
import type { AuditEntry, AuditRequest } from "../../audit/read";
import { AUDIT_SOURCES } from "../../catalog/schema/audit";
import type { GlobalOptions } from "../options/global";
import { type Column, count, table } from "../output/format";
import { printResult } from "../output/print";
import { withCatalog } from "../with-database";

interface AuditOptions extends GlobalOptions, AuditRequest {
  limit: number;
}

const MOST_ENTRIES = 100_000;
const SHORT_DETAIL = 80;

const COLUMNS: Column<AuditEntry>[] = [
  { title: "AT", cell: ({ at }) => at },
  { title: "WHO", cell: ({ actor }) => actor },
  { title: "FROM", cell: ({ source }) => source },
  { title: "ACTION", cell: ({ action }) => action },
  { title: "SUBJECT", cell: ({ subject }) => subject },
  {
    title: "DETAIL",
    cell: ({ detail }) =>
      detail && detail.length > SHORT_DETAIL ? `${detail.slice(0, SHORT_DETAIL)}…` : detail,
  },
];

function parseLimit(text: string): number {
  const limit = Number(text);
  if (Number.isInteger(limit) && limit >= 1 && limit <= MOST_ENTRIES) return limit;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_ENTRIES}.`);
}

async function audit(search: string | undefined, options: AuditOptions): Promise<void> {
  const { listAudit } = await import("../../audit/read");
  const { action, source, within, from, to, limit } = options;
  await withCatalog(options, async (db) => {
    const { rows, total } = await listAudit(db, {
      search,
      action,
      source,
      within,
      from,
      to,
      pageSize: limit,
    });
    const rest =
      total > rows.length
        ? [`These are the last ${count(rows.length)} of ${count(total)}; --limit shows more.`]
        : [];
    printResult(
      options,
      { total, entries: rows },
      total ? [...table(COLUMNS, rows), ...rest] : ["No entry matches."],
    );
  });
}

export function addAudit(program: Command): void {
  program
    .command("audit")
    .description("show who changed what, newest first")
    .argument("[text]", "part of the actor, subject or detail")
    .option("--action <action>", "such as drop, refresh or purge")
    .addOption(new Option("--source <source>", "where it was done from").choices(AUDIT_SOURCES))
    .option("--within <age>", 'such as 12h or "7 days"')
    .option("--from <time>", 'such as "2030-01-31 03:00", in the database\'s time zone unless it names one')
    .option("--to <time>", "entries before this time")
    .option("--limit <entries>", "how many to show", parseLimit, 50)
    .action((search: string | undefined, _, command: Command) => audit(search, command.optsWithGlobals()));
}
