import type { Node } from "libpg-query";
import { operandOrigin } from "../lineage";
import { type ColumnId, canChange, inputsFirst, type Operator } from "../operators";
import { asColumn, column, searchOperands } from "../syntax/columns";
import { rewrite, treeKey } from "../syntax/tree";
import { endsInStore, materialize, project } from "./build";
import { covers } from "./conditions";
import type { PlanContext } from "./context";

/** Stores a value beside the smallest part of a join tree that can compute it. */
function withStored(context: PlanContext, operator: Operator, id: ColumnId, value: Node): Operator {
  const columns = [...new Set([...operator.columns, id])];
  if (operator.kind === "join" && covers(context, [operator.left], value))
    return { ...operator, columns, left: withStored(context, operator.left, id, value) };
  if (operator.kind === "join" && operator.type === "inner" && covers(context, [operator.right], value))
    return { ...operator, columns, right: withStored(context, operator.right, id, value) };
  const input = operator.kind === "materialize" ? operator.input : operator;
  const computed = asColumn(value) ? input : project(input, [{ id, value }], columns);
  return endsInStore(computed) ? computed : materialize(computed);
}

/**
 * Makes `searched` findable by one of `operands`. If no index on a column could serve any, the first is
 * computed and stored, and the function that is returned makes a tree use that.
 */
function keyed(
  context: PlanContext,
  searched: Operator,
  operands: Node[],
): [Operator, <Tree>(tree: Tree) => Tree] {
  const [first] = operands;
  const isServed = (operand: Node): boolean => {
    const origin = operandOrigin(searched, operand);
    return origin !== undefined && (origin.holder.kind === "scan" || asColumn(operand) !== undefined);
  };
  if (!first || operands.some(isServed) || !canChange(searched)) return [searched, (tree) => tree];
  const id = asColumn(first) ?? context.newColumn();
  const key = treeKey(first);
  return [
    withStored(context, searched, id, first),
    (tree) => rewrite(tree, (node) => (treeKey(node) === key ? column(id) : undefined)),
  ];
}

function storeKeysOf(context: PlanContext, operator: Operator): void {
  if (operator.kind === "join") {
    for (const [side, other] of [
      ["left", "right"],
      ["right", "left"],
    ] as const) {
      if (!canChange(operator[other]) && (side === "left" || operator.type === "inner")) continue;
      const { operands } = searchOperands(operator.on, operator[side].columns, operator[other].columns);
      const [searched, use] = keyed(context, operator[side], operands);
      Object.assign(operator, { [side]: searched, on: use(operator.on) });
    }
  } else if (operator.kind === "threshold") {
    const [input, use] = keyed(context, operator.input, [operator.searched]);
    Object.assign(operator, { input }, use({ searched: operator.searched, test: operator.test }));
  } else if (operator.kind === "apply") {
    // Elsewhere in the subquery the same expression may stand above a grouping or an outer join.
    const replaced = new Map<Node, Node>();
    for (const source of operator.sources) {
      const { operands } = searchOperands(source.touches, source.input.columns, operator.input.columns);
      const [input, use] = keyed(context, source.input, operands);
      for (const conjunct of source.touches) replaced.set(conjunct, use(conjunct));
      Object.assign(source, { input, touches: use(source.touches) });
    }
    operator.subquery = rewrite(operator.subquery, (node) => replaced.get(node));
  }
}

/** Changes a plan in place so that a search by an expression, such as lower(email), scans nothing. */
export function storeSearchKeys(context: PlanContext, root: Operator): void {
  for (const operator of inputsFirst(root)) storeKeysOf(context, operator);
}
