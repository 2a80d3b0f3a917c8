import type { Node } from "libpg-query";
import type { Operator } from "../operators";
import { column, comparisonBetween } from "../syntax/columns";
import { as, conjunctsOf, required } from "../syntax/tree";
import { filter, join, project } from "./build";
import type { PlanContext } from "./context";
import { hoist, isRowLocal } from "./hoist";
import { asFilter, plainSource } from "./subqueries";
import { asMovingComparison, threshold } from "./thresholds";

export function covers(context: PlanContext, inputs: Operator[], tree: unknown): boolean {
  return context.freeColumns(tree).every((id) => inputs.some(({ columns }) => columns.includes(id)));
}

/** Applies `place` to the smallest part of a join tree that has the columns which `tree` needs. */
function pushDown(
  context: PlanContext,
  operator: Operator,
  tree: Node,
  place: (target: Operator) => Operator,
): Operator {
  if (operator.kind === "join") {
    if (covers(context, [operator.left], tree))
      return { ...operator, left: pushDown(context, operator.left, tree, place) };
    if (operator.type === "inner" && covers(context, [operator.right], tree)) {
      return { ...operator, right: pushDown(context, operator.right, tree, place) };
    }
  } else if (
    (operator.kind === "expand" || operator.kind === "apply") &&
    covers(context, [operator.input], tree)
  ) {
    // An Apply on no input is a source in its own right, and may be shared.
    if (operator.input.kind !== "single")
      return { ...operator, input: pushDown(context, operator.input, tree, place) };
  }
  return place(operator);
}

function withRowCondition(target: Operator, conjunct: Node): Operator {
  if (target.kind === "join" && target.type === "inner") return { ...target, on: [...target.on, conjunct] };
  const isFilter = target.kind === "project" && target.outputs.length === 0;
  return isFilter ? { ...target, filter: [...target.filter, conjunct] } : filter(target, [conjunct]);
}

function asThreshold(context: PlanContext, input: Operator, conjunct: Node): Operator | undefined {
  const comparison = asMovingComparison(context, input, conjunct);
  if (!comparison) return undefined;
  return pushDown(context, input, comparison.value, (target) => {
    const flagged = threshold(context, target, comparison);
    return { ...project(flagged, [], target.columns), filter: [column(flagged.flag)] };
  });
}

/** [NOT] EXISTS over a plain filtered source that an equality ties to the row. */
function asSemiJoin(context: PlanContext, input: Operator, conjunct: Node): Operator | undefined {
  const not = as("BoolExpr", conjunct);
  const isNegated = not?.boolop === "NOT_EXPR";
  const subLink = as("SubLink", isNegated ? not.args?.[0] : conjunct);
  if (subLink?.subLinkType !== "EXISTS_SUBLINK") return undefined;
  const select = required(as("SelectStmt", subLink.subselect));
  const right = plainSource(context, select);
  const on = conjunctsOf(select.whereClause);
  if (
    !right ||
    !isRowLocal(on) ||
    !on.some((each) => comparisonBetween(each, input.columns, right.columns))
  ) {
    return undefined;
  }
  return join(isNegated ? "anti" : "semi", input, right, on);
}

/** Filters by resolved conjuncts: those on the row alone first, so that subqueries run for fewer rows. */
export function applyConditions(context: PlanContext, input: Operator, conjuncts: Node[]): Operator {
  let operator = input;
  for (const conjunct of conjuncts.filter((each) => isRowLocal(each))) {
    operator = pushDown(context, operator, conjunct, (target) => withRowCondition(target, conjunct));
  }
  const general: Node[] = [];
  for (const conjunct of conjuncts.filter((each) => !isRowLocal(each)).flatMap(asFilter)) {
    const special = asThreshold(context, operator, conjunct) ?? asSemiJoin(context, operator, conjunct);
    if (special) operator = special;
    else general.push(conjunct);
  }
  return filter(...hoist(context, operator, general));
}
