import type { Node } from "libpg-query";
import { quoteIdentifier } from "../../database/quote";
import type {
  AggregateCall,
  Apply,
  ColumnId,
  Expand,
  Operator,
  Output,
  Partition,
  Project,
  Threshold,
  Union,
} from "../operators";
import { column, STAR, sortNodes } from "../syntax/columns";
import { printExpression, printSelect, selectOf, targetsOf } from "../syntax/text";

/** What an operator's SQL is built on: its inputs' rows, or their deltas. */
export interface Inputs {
  rows(input: Operator): string;
  nullLike(id: ColumnId): string;
}

export function list(...parts: (string | string[])[]): string {
  return [...new Set(parts.flat())].join(", ");
}

export function conjunction(conjuncts: Node[]): string {
  return conjuncts.map(printExpression).join(" AND ") || "true";
}

export function unionAll(queries: string[]): string {
  return queries.map((query) => `(${query})`).join("\nUNION ALL ");
}

export function groupBy(keys: string[]): string {
  return keys.length > 0 ? `GROUP BY ${list(keys)}` : "";
}

function targets(columns: ColumnId[], outputs: Output[]): string[] {
  return columns.map((id) => {
    const output = outputs.find((each) => each.id === id);
    return output ? `${printExpression(output.value)} AS ${id}` : id;
  });
}

/** These treat each row on its own, so the same SQL serves for a delta, whose weight is `carried` along. */
export function renderLinear(
  operator: Project | Expand | Union,
  inputs: Inputs,
  carried: string[] = [],
): string {
  if (operator.kind === "union") {
    return unionAll(
      operator.branches.map(({ input, values }) => {
        const given = operator.columns.map((id) => {
          const value = values[id];
          return `${typeof value === "object" ? inputs.nullLike(value.nullLike) : value} AS ${id}`;
        });
        return `SELECT ${list(given, carried)} FROM (${inputs.rows(input)}) i`;
      }),
    );
  }
  const from = `FROM (${inputs.rows(operator.input)}) i`;
  if (operator.kind === "project") {
    const where = operator.filter.length > 0 ? ` WHERE ${conjunction(operator.filter)}` : "";
    return `SELECT ${list(targets(operator.columns, operator.outputs), carried)} ${from}${where}`;
  }
  const item = printSelect(selectOf([], { fromClause: [operator.item] })).replace(/^SELECT\s+FROM/, "");
  const passed = [...operator.columns, ...carried.map((name) => `i.${name}`)];
  return `SELECT ${list(passed)} ${from} ${operator.isOuter ? "LEFT " : ""}JOIN ${item} ON ${conjunction(operator.on)}`;
}

/** Compares each of `rows` with each of `boundaries`, whose first column is the boundary. */
export function renderThreshold(
  operator: Threshold,
  rows: string,
  boundaries: string,
  carried: string[] = [],
): string {
  const columns = targets(operator.columns, [{ id: operator.flag, value: operator.test }]);
  return `SELECT ${list(columns, carried)} FROM (${rows}) i, (${boundaries}) b (${operator.boundaryColumn})`;
}

export function renderCall(call: AggregateCall): string {
  if ("call" in call) return printExpression(call.call);
  return call.kind === "count rows" ? "pg_catalog.count(*)" : `pg_catalog.${call.kind}(${call.argument})`;
}

/** Returns the operator's keys as well as its columns. */
export function renderPartition(operator: Partition, input: string): string {
  const clauses = (select: Partition["clauses"], values: Node[]): string =>
    printSelect(
      selectOf(values, {
        ...select,
        fromClause: [{ RangeVar: { relname: "i", inh: true, relpersistence: "p" } }],
      }),
    );
  const ids = [...new Set([...operator.columns, ...operator.keys])];
  const values = ids.map((id) => operator.outputs.find((each) => each.id === id)?.value ?? column(id));
  const ordered = clauses({ sortClause: sortNodes(operator.inputOrder) }, [STAR]);
  const source = operator.inputOrder.length > 0 ? `WITH i AS (${input}) ${ordered}` : input;
  return `SELECT * FROM (WITH i AS (${source}) ${clauses(operator.clauses, values)}) p ${ids.length > 0 ? `(${list(ids)})` : ""}`;
}

/**
 * Returns at least one row for each left row, so that the store remembers them all: `is_first` marks
 * one of them, and `shown` is false where an inner join found nothing.
 */
export function renderApply(operator: Apply, left: string, inputs: Inputs): string {
  const { subquery, added, sources, isOuter, input } = operator;
  const definitions = sources.map(({ name, input }) => `${name} AS NOT MATERIALIZED (${inputs.rows(input)})`);
  const start = `${definitions.length > 0 ? `WITH ${list(definitions)} ` : ""}SELECT`;
  if (!subquery.fromClause) {
    const outputs = targetsOf(subquery).map((value, index) => ({ id: added[index] ?? "", value }));
    const kept = targets(
      added.filter((id) => operator.columns.includes(id)),
      outputs,
    );
    // The fence keeps each subquery from being copied to every place that reads its value.
    return `${start} ${list(input.columns, kept, "true AS is_first", "true AS shown")} FROM (${left}) i OFFSET 0`;
  }
  const flags = [
    "coalesce(ordinal, 1) = 1 AS is_first",
    `${isOuter ? "true" : "ordinal IS NOT NULL"} AS shown`,
  ];
  return `${start} ${list(input.columns, operator.columns, flags)} FROM (${left}) i LEFT JOIN LATERAL (
    SELECT *, row_number() OVER () AS ordinal FROM (${printSelect(subquery)}) q ${added.length > 0 ? `(${list(added)})` : ""}) q ON true`;
}

/** The SQL that computes an operator's rows from those of its inputs. A join or linear operator passes `carried` on. */
export function renderOperator(operator: Operator, inputs: Inputs, carried: string[] = []): string {
  const select = `SELECT ${list(operator.columns, carried)}`;
  switch (operator.kind) {
    case "scan": {
      const columns = operator.columns.map((id) => `${quoteIdentifier(operator.names[id] ?? "")} AS ${id}`);
      return `SELECT ${list(columns)} FROM ${operator.table.sqlName}`;
    }
    case "single":
      return "SELECT";
    case "project":
    case "expand":
    case "union":
      return renderLinear(operator, inputs, carried);
    case "join": {
      const [left, right, on] = [
        inputs.rows(operator.left),
        inputs.rows(operator.right),
        conjunction(operator.on),
      ];
      if (operator.type === "inner" || operator.type === "left") {
        return `${select} FROM (${left}) l ${operator.type.toUpperCase()} JOIN (${right}) r ON ${on}`;
      }
      return `${select} FROM (${left}) l WHERE ${operator.type === "anti" ? "NOT " : ""}EXISTS (SELECT FROM (${right}) r WHERE ${on})`;
    }
    case "threshold": {
      const boundary = `SELECT (SELECT ${operator.boundaryColumn} FROM (${inputs.rows(operator.boundary)}) b)`;
      return renderThreshold(operator, inputs.rows(operator.input), boundary);
    }
    case "aggregate": {
      const calls = operator.calls.map(
        (call) =>
          `${call.kind === "dependent" ? inputs.nullLike(call.argument) : renderCall(call)} AS ${call.id}`,
      );
      return `SELECT ${list(operator.keys, calls)} FROM (${inputs.rows(operator.input)}) i ${groupBy(operator.keys)}`;
    }
    case "partition":
      return renderPartition(operator, inputs.rows(operator.input));
    case "apply":
      return `${select} FROM (${renderApply(operator, inputs.rows(operator.input), inputs)}) a`;
    case "materialize":
      return inputs.rows(operator.input);
  }
}
