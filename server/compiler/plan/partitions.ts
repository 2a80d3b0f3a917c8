import type { FuncCall, Node, SelectStmt, WindowDef } from "libpg-query";
import type { ColumnId, Operator, Output, Partition, SortKey } from "../operators";
import { column, sortNodes } from "../syntax/columns";
import { as, required, rewrite, treeKey } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import { aggregate, findableBy } from "./aggregates";
import type { PlanContext } from "./context";
import { evaluate, hoist, isRowLocal } from "./hoist";

function partition(label: string, input: Operator, keys: ColumnId[], rest: Partial<Partition>): Partition {
  const columns = [...input.columns, ...(rest.outputs ?? []).map(({ id }) => id)];
  const distinctKeys = [...new Set(keys)];
  const shape = { outputs: [], inputOrder: [], clauses: {}, ...rest };
  return {
    kind: "partition",
    label,
    input: findableBy(input, distinctKeys),
    keys: distinctKeys,
    columns,
    ...shape,
  };
}

export function distinct(input: Operator, columns: ColumnId[]): Operator {
  return aggregate(input, [...new Set(columns)], []);
}

export function distinctOn(input: Operator, keys: ColumnId[], order: SortKey[]): Operator {
  const ascending = { sortby_dir: "SORTBY_DEFAULT", sortby_nulls: "SORTBY_NULLS_DEFAULT" } as const;
  const rest = order.filter((key) => !keys.includes(key.column));
  const sortClause = sortNodes([...keys.map((key) => ({ column: key, ...ascending })), ...rest]);
  return partition("DISTINCT ON", input, keys, { clauses: { distinctClause: keys.map(column), sortClause } });
}

export function limit(context: PlanContext, input: Operator, order: SortKey[], select: SelectStmt): Operator {
  const { limitCount, limitOffset, limitOption } = select;
  if (!limitCount && !limitOffset) return input;
  if (!isRowLocal([limitCount, limitOffset]) || context.freeColumns([limitCount, limitOffset]).length > 0) {
    throw new Unsupported("its LIMIT or OFFSET is not a constant");
  }
  return partition("LIMIT", input, [], {
    clauses: { sortClause: sortNodes(order), limitCount, limitOffset, limitOption },
  });
}

/** A call's window with the named windows that it builds on written out. */
function spelledOut(over: WindowDef, named: WindowDef[]): WindowDef {
  const { name, refname, ...own } = over;
  const find = (wanted: string): WindowDef => ({
    ...required(named.find((each) => each.name === wanted)),
    name: undefined,
  });
  if (name) return spelledOut(find(name), named);
  if (!refname) return own;
  const { partitionClause, orderClause } = spelledOut(find(refname), named);
  return { partitionClause, orderClause, ...own };
}

/** Computes the window calls in resolved expressions, one operator for each PARTITION BY that they use. */
export function planWindows(
  context: PlanContext,
  input: Operator,
  inputOrder: SortKey[],
  values: Node[],
  windows: Node[],
): [Operator, Node[]] {
  const named = windows.map((window) => required(as("WindowDef", window)));
  const calls = new Map<string, { id: ColumnId; call: FuncCall }>();
  const replace = (node: Node): Node | undefined => {
    if ("SubLink" in node)
      return { SubLink: { ...node.SubLink, testexpr: rewrite(node.SubLink.testexpr, replace) } };
    const call = as("FuncCall", node);
    if (!call?.over) return undefined;
    const found = calls.get(treeKey(node)) ?? {
      id: context.newColumn(),
      call: { ...call, over: spelledOut(call.over, named) },
    };
    calls.set(treeKey(node), found);
    return column(found.id);
  };
  const rewritten = rewrite(values, replace);

  // PostgreSQL expands such a call once for the window and the select list together.
  if (context.returnsSet([...calls.values()]))
    throw new Unsupported("a window uses a set-returning function");

  let operator = input;
  const partitionOf = ({ call }: { call: FuncCall }): Node[] => call.over?.partitionClause ?? [];
  for (const sharing of Map.groupBy(calls.values(), (each) => treeKey(partitionOf(each))).values()) {
    const [keyed, keys] = evaluate(context, operator, partitionOf(required(sharing[0])));
    const outputs = sharing.map(
      ({ id, call }): Output => ({
        id,
        value: { FuncCall: { ...call, over: { ...call.over, partitionClause: keys.map(column) } } },
      }),
    );
    const [hoisted, local] = hoist(context, keyed, outputs);
    operator = partition("Window", hoisted, keys, { outputs: local, inputOrder });
  }
  return [operator, rewritten];
}
