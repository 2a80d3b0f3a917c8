import { quoteIdentifier } from "../database/quote";
import { groupState } from "./emit/aggregate-states";
import type { Emitter } from "./emit/emitter";
import { allLookups, type Lookup, lookupsBy, tablesUnder } from "./emit/lookups";
import { inputsFirst, inputsOf, isStored, type Operator, type Scan } from "./operators";

export interface ExplainedOperator {
  depth: number;
  operator: string;
  strategy: string;
  /** What one changed row costs. */
  cost: string;
}

export interface Explanation {
  fast: boolean;
  /** Why not. */
  reasons: string[];
  /** The tables that have, or would gain, a log. */
  tables: string[];
  operators: ExplainedOperator[];
  /** SQL for the missing indexes that would make a fast refresh cheaper. */
  indexes: string[];
}

const JOINS = {
  inner: "Join",
  left: "Left join",
  semi: "Semi join (EXISTS)",
  anti: "Anti join (NOT EXISTS)",
};

function describe(emitter: Emitter, operator: Operator): [name: string, strategy: string] | undefined {
  switch (operator.kind) {
    case "scan":
      return [`Table ${operator.table.sqlName}`, "reads its log and condenses the changes"];
    case "project":
      return operator.filter.length > 0 ? ["Filter", "linear: changes pass through"] : undefined;
    case "expand":
      return ["Function or VALUES", "linear: changes pass through"];
    case "union":
      return ["UNION ALL", "linear: changes pass through"];
    case "join":
      return [
        JOINS[operator.type],
        operator.type === "inner"
          ? "linear: joins each side's changes to the other"
          : "apply: checks the left rows that changed or match a change",
      ];
    case "threshold":
      return ["Moving boundary", "linear, plus the rows between the old boundary and the new"];
    case "aggregate": {
      const name = operator.calls.length > 0 ? "Aggregate" : "DISTINCT";
      const { states, isRecomputed } = groupState(emitter, operator);
      if (isRecomputed) return [name, "partition: recomputes the touched groups"];
      const rereads = states.some((state) => state.isOftenStale);
      return [
        name,
        `partition: adds to stored groups${rereads ? "; may read one again when an extreme or a float leaves it" : ""}`,
      ];
    }
    case "partition":
      return [
        operator.label,
        `partition: recomputes ${operator.keys.length > 0 ? "the touched partitions" : "everything, from stored rows"}`,
      ];
    case "apply":
      return [
        operator.label,
        operator.isPolled
          ? "apply: runs again at every refresh"
          : "apply: runs again for the left rows that changed or match a change",
      ];
    case "materialize":
      return ["Stored rows", "inserts and deletes the rows that changed"];
    case "single":
      return undefined;
  }
}

/** The table and columns to index, unless an index already serves one of the lookup's columns. */
function missingIndex({ origins }: Lookup): { table: string; columns: string[] } | undefined {
  const named = origins.map(({ holder, column }) => ({
    scan: holder.kind === "scan" ? holder : undefined,
    column,
  }));
  const nameOf = (scan: Scan, column: string): string => scan.names[column] ?? "";
  if (named.some(({ scan, column }) => !scan || scan.table.indexedColumns.includes(nameOf(scan, column))))
    return undefined;
  const scan = named[0]?.scan;
  const columns = named
    .filter((each) => each.scan === scan)
    .map(({ column }) => (scan ? nameOf(scan, column) : ""));
  return scan && { table: scan.table.sqlName, columns: [...new Set(columns)] };
}

export function isIndexed(lookup: Lookup): boolean {
  return lookup.origins.length > 0 && !missingIndex(lookup);
}

/** When a search that no index serves is made, if that is not for every change. */
function occasionOf(emitter: Emitter, { by, searched }: Lookup): string {
  if (by.kind === "join")
    return ` when the join's ${searched === by.left ? "second" : "first"} input changes`;
  return by.kind === "aggregate" && !groupState(emitter, by).isRecomputed
    ? " when a group is read again"
    : "";
}

function costOf(emitter: Emitter, lookup: Lookup): string {
  const tables = tablesUnder(lookup.searched).join(" and ");
  if (lookup.origins.length === 0)
    return `${tables ? `a scan of ${tables}` : "a pass over stored rows"}${occasionOf(emitter, lookup)}`;
  const missing = missingIndex(lookup);
  if (missing) return `a scan of ${missing.table}, for want of an index on ${missing.columns.join(", ")}`;
  const holder = lookup.origins[0]?.holder;
  return `the matching ${holder?.kind === "scan" ? `rows of ${holder.table.sqlName}` : "stored rows"}, by index`;
}

export function explainPlan(emitter: Emitter): Explanation {
  const operators: ExplainedOperator[] = [];
  const seen = new Set<Operator>();
  const visit = (operator: Operator, depth: number): void => {
    const described = describe(emitter, operator);
    if (described && seen.has(operator)) {
      operators.push({
        depth,
        operator: described[0],
        strategy: "shared with the one above",
        cost: "nothing more",
      });
      return;
    }
    seen.add(operator);
    if (described) {
      const costs = [...new Set(lookupsBy(emitter, operator).map((lookup) => costOf(emitter, lookup)))];
      const cost = costs.join("; ") || (isStored(operator) ? "one stored row" : "the row itself");
      operators.push({ depth, operator: described[0], strategy: described[1], cost });
    }
    for (const input of inputsOf(operator)) visit(input, described ? depth + 1 : depth);
  };
  visit(emitter.root, 0);

  const all = inputsFirst(emitter.root);
  const indexes = allLookups(emitter)
    .flatMap((lookup) => missingIndex(lookup) ?? [])
    .map(({ table, columns }) => {
      // PostgreSQL cannot build a partitioned table's index concurrently.
      const isPartitioned = all.some(
        (each) => each.kind === "scan" && each.table.sqlName === table && each.table.isPartitioned,
      );
      return `CREATE INDEX ${isPartitioned ? "" : "CONCURRENTLY "}ON ${table} (${columns.map(quoteIdentifier).join(", ")});`;
    });
  const tables = all.flatMap((operator) => (operator.kind === "scan" ? operator.table.sqlName : []));
  return {
    fast: true,
    reasons: [],
    tables: [...new Set(tables)].sort(),
    operators,
    indexes: [...new Set(indexes)],
  };
}

export function explainComplete(reason: string): Explanation {
  return { fast: false, reasons: [reason], tables: [], operators: [], indexes: [] };
}
