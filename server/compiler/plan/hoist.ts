import type { Node } from "libpg-query";
import type { ColumnId, Operator } from "../operators";
import { asColumn, column } from "../syntax/columns";
import { expression, selectOf } from "../syntax/text";
import {
  as,
  conjunctsOf,
  findAll,
  nameParts,
  required,
  rewrite,
  rewriteChildren,
  treeKey,
} from "../syntax/tree";
import { compute, filter, join, maintained, project, single } from "./build";
import { covers } from "./conditions";
import type { PlanContext } from "./context";
import { guardSubqueries } from "./guards";
import { applySubquery } from "./lateral";
import { mentionsClock } from "./purity";
import { plainSource } from "./subqueries";
import { asMovingComparison, type MovingComparison, threshold } from "./thresholds";

/** Whether a resolved tree can be computed from one row, reading no table and no clock. */
export function isRowLocal(tree: unknown): boolean {
  return findAll("RangeVar", tree).length === 0 && !mentionsClock(tree);
}

/** A one-row operator that holds the value of an expression which depends on no outer row. */
export function scalarOf(context: PlanContext, value: Node): [Operator, ColumnId] {
  const id = context.newColumn();
  const subLink = as("SubLink", value);
  const select = subLink?.subLinkType === "EXISTS_SUBLINK" ? as("SelectStmt", subLink.subselect) : undefined;
  const source = select && plainSource(context, select);
  if (source && isRowLocal(select.whereClause)) {
    const count = context.newColumn();
    const input = filter(source, conjunctsOf(select.whereClause));
    const counted: Operator = {
      kind: "aggregate",
      input,
      keys: [],
      calls: [{ id: count, kind: "count rows" }],
      columns: [count],
    };
    return [project(counted, [{ id, value: expression("$1 > 0", column(count)) }]), id];
  }
  const label = findAll("RangeVar", value).length > 0 ? "Scalar subquery" : "Clock";
  return [applySubquery(context, label, single(), selectOf([value]), [id], true), id];
}

function isWholeValue(context: PlanContext, node: Node): boolean {
  const isExpression = ["A_Expr", "FuncCall", "TypeCast", "SubLink", "SQLValueFunction"].some(
    (kind) => kind in node,
  );
  return isExpression && !context.needsOtherRows(node) && !context.returnsSet(node);
}

/** age(x) is age(today, x), where today can be hoisted. */
function withExplicitToday(context: PlanContext, node: Node): Node | undefined {
  const call = as("FuncCall", node);
  if (!call || nameParts(call.funcname).at(-1) !== "age" || call.args?.length !== 1) return undefined;
  const argument = required(call.args[0]);
  // The dead branch gives today the argument's own type, with or without a time zone.
  const today = expression("CASE WHEN false THEN $1 ELSE CURRENT_DATE END", argument);
  return context.isBuiltIn(call) ? { FuncCall: { ...call, args: [today, argument] } } : undefined;
}

/**
 * Takes the subqueries and clock readings out of resolved expressions, and makes each a column of the
 * input instead. One that needs columns which the input lacks is left where it is.
 */
export function hoist<Tree>(context: PlanContext, given: Operator, written: Tree): [Operator, Tree] {
  const [input, tree] = guardSubqueries(context, given, written);
  const scalars = new Map<string, [Operator, ColumnId]>();
  const perRow = new Map<string, { id: ColumnId; value: Node }>();
  const comparisons = new Map<string, { id: ColumnId; moving: MovingComparison }>();
  // Under a CASE, (SELECT …) / (SELECT …) may be kept from dividing by zero, so only its subqueries are taken.
  const underCase = (node: Node): Node | undefined => {
    const joinsSubqueries =
      !("SubLink" in node) && findAll("SubLink", node).length > 0 && context.freeColumns(node).length === 0;
    return joinsSubqueries ? undefined : replace(node);
  };
  const replace = (node: Node): Node | undefined => {
    if ("CaseExpr" in node) return isRowLocal(node) ? node : rewriteChildren(node, underCase);
    if (!isWholeValue(context, node)) return undefined;
    if (isRowLocal(node)) return node;
    const key = treeKey(node);
    if (context.freeColumns(node).length === 0) {
      const scalar = scalars.get(key) ?? scalarOf(context, node);
      scalars.set(key, scalar);
      return column(scalar[1]);
    }
    // Any other value might fail on the rows that a CASE or an AND around it keeps it from.
    const moving = covers(context, [input], node) ? asMovingComparison(context, input, node) : undefined;
    if (moving && (moving.time || asColumn(moving.value))) {
      const compared = comparisons.get(key) ?? { id: context.newColumn(), moving };
      comparisons.set(key, compared);
      return column(compared.id);
    }
    const explicit = withExplicitToday(context, node);
    if (explicit) return rewrite(explicit, replace);
    if (!("SubLink" in node)) return undefined;
    if (!covers(context, [input], node)) return node;
    const output = perRow.get(key) ?? { id: context.newColumn(), value: node };
    perRow.set(key, output);
    return column(output.id);
  };
  const hoisted = rewrite(tree, replace);

  let operator = input;
  for (const { id, moving } of comparisons.values()) operator = threshold(context, operator, moving, id);
  if (perRow.size > 0) {
    const outputs = [...perRow.values()];
    const subquery = selectOf(outputs.map(({ value }) => value));
    operator = applySubquery(
      context,
      "Subquery",
      operator,
      subquery,
      outputs.map(({ id }) => id),
      true,
    );
  }
  // A scalar that changes touches every row. Whether a table is empty hardly ever changes.
  if (scalars.values().some(([scalar]) => scalar.kind === "apply")) operator = maintained(operator);
  for (const [scalar] of scalars.values()) operator = join("inner", operator, scalar, []);
  return [operator, hoisted];
}

/** Makes a column of each resolved expression, whatever it reads. */
export function evaluate(context: PlanContext, input: Operator, values: Node[]): [Operator, ColumnId[]] {
  return compute(context, ...hoist(context, input, values));
}
