import type { Node } from "libpg-query";
import { canChange, inputsFirst, inputsOf, type Operator } from "../operators";
import { asColumn, comparisonBetween, searchOperands } from "../syntax/columns";
import { selectOf } from "../syntax/text";
import { rewrite } from "../syntax/tree";
import { maintained, materialize } from "./build";
import type { PlanContext } from "./context";
import type { Product } from "./from";
import { isRowLocal } from "./hoist";
import { mentionsClock } from "./purity";

/** Whether an operator always has exactly one row, computed from nothing but the clock. */
function isClockRow(operator: Operator): boolean {
  if (operator.kind === "project" && operator.filter.length + operator.multiplying.length > 0) return false;
  const keepsOneRow =
    ["single", "project", "materialize"].includes(operator.kind) ||
    (operator.kind === "join" && operator.type === "inner" && operator.on.length === 0) ||
    (operator.kind === "apply" && operator.label === "Clock");
  return keepsOneRow && inputsOf(operator).every(isClockRow);
}

/**
 * Turns comparisons with a FROM item like `(SELECT now() - interval '1 day' AS since) p` into ones with a
 * subquery, which become moving boundaries. As a join's condition, each would read its whole window.
 */
export function withClockBoundaries(context: PlanContext, product: Product): Product {
  const clock = product.operators.find((operator) => isClockRow(operator) && canChange(operator));
  if (!clock) return product;
  const others = product.operators.filter((operator) => operator !== clock);
  const asSubquery = (node: Node): Node | undefined => {
    if (!clock.columns.includes(asColumn(node) ?? "")) return undefined;
    const subselect = { SelectStmt: selectOf([node], { fromClause: [context.sourceItem(clock)] }) };
    return { SubLink: { subLinkType: "EXPR_SUBLINK", subselect } };
  };
  const otherColumns = others.flatMap(({ columns }) => columns);
  return {
    // Stored, so that it changes only when a column that is still read does.
    operators: [...others, materialize(clock)],
    conjuncts: product.conjuncts.map((conjunct) =>
      isRowLocal(conjunct) && comparisonBetween(conjunct, clock.columns, otherColumns)
        ? rewrite(conjunct, asSubquery)
        : conjunct,
    ),
  };
}

/** Rows that are paired with the clock, by no key, are read at every refresh. This has them read from a store. */
export function storeClockPartners(root: Operator): void {
  const showsClock = (operator: Operator): boolean =>
    operator.columns.length > 0 &&
    inputsFirst(operator).every(({ kind }) => kind !== "scan") &&
    inputsFirst(operator).some((each) => each.kind === "apply" && mentionsClock(each.subquery));
  for (const join of inputsFirst(root).filter((operator) => operator.kind === "join")) {
    if (searchOperands(join.on, join.left.columns, join.right.columns).operands.length > 0) continue;
    if (showsClock(join.right)) join.left = maintained(join.left);
    if (showsClock(join.left)) join.right = maintained(join.right);
  }
}
