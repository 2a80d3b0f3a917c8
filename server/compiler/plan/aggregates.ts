import type { FuncCall, Node } from "libpg-query";
import { originOf } from "../lineage";
import type { Aggregate, AggregateCall, ColumnId, Operator, SortKey, Union } from "../operators";
import { inputsFirst } from "../operators";
import { asColumn, column, mentionsAny, sortNodes } from "../syntax/columns";
import { expression } from "../syntax/text";
import { as, findAll, nameParts, required, rewrite, treeKey } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import { maintained, materialize, project, searchable } from "./build";
import type { PlanContext } from "./context";
import { aggregateStoringDistinct } from "./distinct-calls";
import { expandGroupingSets } from "./grouping-sets";
import { evaluate, hoist } from "./hoist";

const ADDITIVE = ["count", "sum", "avg", "min", "max"] as const;
const SPREAD = /^(variance|stddev|(var|stddev)_(samp|pop))$/;

/** An input whose rows a refresh can find again by these keys without reading a whole base table. */
export function findableBy(input: Operator, keys: ColumnId[]): Operator {
  const searched = searchable(input);
  if (keys.some((key) => originOf(searched, key))) return searched;
  return keys.length > 0 ? materialize(input) : maintained(input);
}

export function aggregate(input: Operator, keys: ColumnId[], calls: AggregateCall[]): Aggregate {
  const mayAlwaysRecompute = calls.some((call) => "call" in call);
  const columns = [...keys, ...calls.map(({ id }) => id)];
  return {
    kind: "aggregate",
    input: mayAlwaysRecompute ? findableBy(input, keys) : input,
    keys,
    calls,
    columns,
  };
}

/** A value as a call sees it: the rows that its FILTER leaves out may be ones on which it fails. */
function filtered({ agg_filter }: FuncCall, value: Node): Node {
  return agg_filter ? expression("CASE WHEN $1 THEN $2 END", agg_filter, value) : value;
}

/** A call with DISTINCT, rewritten to read only columns whose duplicates make no difference to it. */
function planDistinctCall(
  context: PlanContext,
  input: Operator,
  id: ColumnId,
  call: FuncCall,
  isCount: boolean,
): [Operator, AggregateCall] {
  const written = required(call.args);
  // A count ignores NULL, so it need not know which rows were left out.
  const test = isCount ? [] : (call.agg_filter ?? []);
  const [operator, columns] = evaluate(
    context,
    input,
    [written.map((each) => filtered(call, each)), test].flat(),
  );
  const args = columns.slice(0, written.length).map(column);
  const [agg_filter] = columns.slice(written.length).map(column);
  // With DISTINCT, only arguments can be sorted by.
  const agg_order = rewrite(call.agg_order, (node) => args[written.map(treeKey).indexOf(treeKey(node))]);
  const local = { FuncCall: { ...call, args, agg_order, agg_filter } };
  return [operator, { id, kind: "opaque", call: local, distinct: { columns, isCount } }];
}

/** Plans one call, adding to `input` the columns that it aggregates. */
function planCall(
  context: PlanContext,
  input: Operator,
  id: ColumnId,
  call: FuncCall,
  order: SortKey[],
): [Operator, AggregateCall] {
  const name = context.isBuiltIn(call) ? required(nameParts(call.funcname).at(-1)) : "";
  const kind = SPREAD.test(name) ? "spread" : ADDITIVE.find((each) => each === name);
  const isDistinct = call.agg_distinct && kind !== "min" && kind !== "max";
  // No column can hold an anonymous record, which a ROW or a subquery may be.
  if (isDistinct && [...findAll("RowExpr", call.args), ...findAll("SubLink", call.args)].length === 0)
    return planDistinctCall(context, input, id, call, kind === "count");
  if (!kind || isDistinct) {
    // SQL does not promise that an aggregate sees a subquery's order, but PostgreSQL does it and people rely on it.
    const inherits = !call.agg_order && !call.agg_distinct && !call.agg_star && order.length > 0;
    const [operator, local] = hoist(
      context,
      input,
      inherits ? { ...call, agg_order: sortNodes(order) } : call,
    );
    return [operator, { id, kind: "opaque", call: { FuncCall: local } }];
  }
  if (call.agg_star && !call.agg_filter) return [input, { id, kind: "count rows" }];
  const value = call.args?.[0] ?? expression("true");
  const counted =
    kind === "count" && !asColumn(value) ? expression("NULLIF(num_nonnulls($1), 0)", value) : value;
  const [operator, columns] = evaluate(context, input, [filtered(call, counted)]);
  const argument = required(columns[0]);
  if (kind !== "spread") return [operator, { id, kind, argument }];
  const whole = expression(`pg_catalog.${name}($1)`, column(argument));
  const form = { isSample: !name.endsWith("pop"), isRoot: name.startsWith("stddev") };
  return [operator, { id, kind, call: whole, argument, ...form }];
}

/** bool_or and bool_and as tests of a sum, which a change can be added to. */
function asTestOfSum(context: PlanContext, call: FuncCall): { sum: FuncCall; test: string } | undefined {
  const name = nameParts(call.funcname).at(-1) ?? "";
  if (!["bool_or", "bool_and", "every"].includes(name) || !context.isBuiltIn(call)) return undefined;
  const [summed, test] = name === "bool_or" ? ["$1::int4", "$1 > 0"] : ["1 - $1::int4", "$1 = 0"];
  const sum = as("FuncCall", expression(`pg_catalog.sum(${summed})`, required(call.args?.[0])));
  return { sum: { ...required(sum), agg_filter: call.agg_filter }, test };
}

/** An ungrouped column is legal where its table's primary key is grouped. */
function requireDetermined(input: Operator, keys: ColumnId[], ungrouped: ColumnId): void {
  const scan = inputsFirst(input).find(
    (operator) => operator.kind === "scan" && operator.columns.includes(ungrouped),
  );
  const grouped = scan?.kind === "scan" ? keys.map((key) => scan.names[key]) : [];
  const primaryKey = scan?.kind === "scan" ? scan.table.primaryKey : [];
  if (primaryKey.length === 0 || !primaryKey.every((name) => grouped.includes(name))) {
    throw new Unsupported("it returns an expression that Tidemark cannot match to its GROUP BY");
  }
}

/** One aggregate for each grouping set, all reading the same input. */
function unionOfSets(
  context: PlanContext,
  input: Operator,
  sets: ColumnId[][],
  calls: AggregateCall[],
  keys: Map<ColumnId, ColumnId>,
  groupings: Map<ColumnId, ColumnId[]>,
): Union {
  const branches = sets.map((set) => {
    const own = calls.map((call) => ({ ...call, id: context.newColumn() }));
    const grouped = aggregateStoringDistinct(context, input, set, own);
    const masks = [...groupings.values()].map((args) => ({
      id: context.newColumn(),
      value: expression(String(args.reduce((mask, key) => mask * 2 + Number(!set.includes(key)), 0))),
    }));
    const values = Object.fromEntries([
      ...[...keys].map(([key, id]) => [id, set.includes(key) ? key : { nullLike: key }]),
      ...calls.map(({ id }, index) => [id, own[index]?.id]),
      ...[...groupings.keys()].map((id, index) => [id, masks[index]?.id]),
    ]);
    return { input: project(grouped, masks, [...grouped.columns, ...masks.map(({ id }) => id)]), values };
  });
  return { kind: "union", branches, columns: Object.keys(required(branches[0]).values) };
}

/** Groups `from`, and rewrites the resolved expressions that stand above the grouping to read its result. */
export function planGrouping<Above>(
  context: PlanContext,
  from: { operator: Operator; order: SortKey[] },
  groupBy: Node[],
  isDistinct: boolean,
  above: Above,
): [Operator, Above] {
  const written = expandGroupingSets(groupBy, isDistinct);
  const keyValues = [...new Map(written.flat().map((value) => [treeKey(value), value])).values()];
  let [input, keyColumns] = evaluate(context, from.operator, keyValues);
  const keyOf = (value: Node): ColumnId | undefined =>
    keyColumns[keyValues.findIndex((each) => treeKey(each) === treeKey(value))];
  const isPlain = written.length === 1;
  // Whether such a key reads as NULL inside another expression differs between versions of PostgreSQL.
  if (!isPlain && keyValues.some((value) => context.freeColumns(value).length === 0))
    throw new Unsupported("a key of its grouping sets is a constant");
  const keys = new Map(keyColumns.map((key) => [key, isPlain ? key : context.newColumn()]));
  const calls = new Map<string, AggregateCall>();
  const groupings = new Map<ColumnId, ColumnId[]>();

  const replace =
    (isInSubquery: boolean) =>
    (node: Node): Node | undefined => {
      // Within a subquery, what reads no outer column is the subquery's own, as its count(*) is.
      if (isInSubquery && !mentionsAny(node, from.operator.columns)) return node;
      const key = keyOf(node);
      // A bare literal above the grouping may have another type than the key that is spelled like it.
      if (key && !("A_Const" in node)) return column(required(keys.get(key)));
      if ("SubLink" in node && !isInSubquery) {
        const { subselect, ...rest } = node.SubLink;
        return {
          SubLink: { ...rewrite(rest, replace(false)), subselect: rewrite(subselect, replace(true)) },
        };
      }
      const grouping = isInSubquery ? undefined : as("GroupingFunc", node);
      if (grouping) {
        if (isPlain) return expression("0");
        const id = context.newColumn();
        groupings.set(
          id,
          required(grouping.args).map((value) => required(keyOf(value))),
        );
        return column(id);
      }
      const call = isInSubquery ? undefined : as("FuncCall", node);
      const argument = asColumn(node);
      const isAggregate = call && context.isAggregate(call);
      const summed = isAggregate ? asTestOfSum(context, call) : undefined;
      let planned = calls.get(treeKey(node));
      if (!planned && isAggregate) {
        [input, planned] = planCall(context, input, context.newColumn(), summed?.sum ?? call, from.order);
      } else if (!planned && argument && from.operator.columns.includes(argument)) {
        requireDetermined(input, keyColumns, argument);
        planned = { id: context.newColumn(), kind: "dependent", argument };
      }
      if (planned) calls.set(treeKey(node), planned);
      return planned && (summed ? expression(summed.test, column(planned.id)) : column(planned.id));
    };
  const rewritten = rewrite(above, replace(false));

  const sets = written.map((set) => [...new Set(set.map((value) => required(keyOf(value))))]);
  const operator = isPlain
    ? aggregateStoringDistinct(context, input, required(sets[0]), [...calls.values()])
    : unionOfSets(context, input, sets, [...calls.values()], keys, groupings);
  return [operator, rewritten];
}
