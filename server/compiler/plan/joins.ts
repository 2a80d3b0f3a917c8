import type { JoinType, Node } from "libpg-query";
import type { Operator, Union } from "../operators";
import { comparisonBetween } from "../syntax/columns";
import { allOf, as, conjunctsOf, required, treeKey } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import { join, single } from "./build";
import { withClockBoundaries } from "./clock-rows";
import { applyConditions, covers } from "./conditions";
import type { PlanContext } from "./context";
import type { Product } from "./from";
import { hoist, isRowLocal } from "./hoist";

/** `(a AND b) OR (a AND c)` implies `a`, which may be the join's only equality. */
function withCommonFactors(conjunct: Node): Node[] {
  const or = as("BoolExpr", conjunct);
  if (or?.boolop !== "OR_EXPR") return [conjunct];
  const [first = [], ...rest] = required(or.args).map(conjunctsOf);
  const common = first.filter((factor) => rest.every((arm) => arm.map(treeKey).includes(treeKey(factor))));
  return [...common, conjunct];
}

/**
 * Joins operators left to right, each time taking the next one that an equality connects. The order only
 * decides how a delta travels; PostgreSQL plans each join of it to the tables.
 */
export function joinAll(context: PlanContext, product: Product): Operator {
  const { operators, conjuncts } = withClockBoundaries(context, product);
  let remaining = conjuncts.flatMap(withCommonFactors).filter((conjunct) => isRowLocal(conjunct));
  const take = (...inputs: Operator[]): Node[] => {
    const taken = remaining.filter((conjunct) => covers(context, inputs, conjunct));
    remaining = remaining.filter((conjunct) => !taken.includes(conjunct));
    return taken;
  };
  const waiting = (operators.length > 0 ? operators : [single()]).map((operator) => ({
    operator,
    own: take(operator),
  }));
  const next = (index: number): Operator => {
    const { operator, own } = required(waiting.splice(index, 1)[0]);
    return applyConditions(context, operator, own);
  };

  let joined = next(0);
  while (waiting.length > 0) {
    const left = joined;
    const byEquality = waiting.findIndex(({ operator }) =>
      remaining.some(
        (conjunct) =>
          covers(context, [left, operator], conjunct) &&
          comparisonBetween(conjunct, left.columns, operator.columns)?.operator === "=",
      ),
    );
    const byAnything = waiting.findIndex(({ operator }) =>
      remaining.some((each) => covers(context, [left, operator], each)),
    );
    const right = next(byEquality >= 0 ? byEquality : Math.max(byAnything, 0));
    joined = join("inner", left, right, take(left, right));
  }
  return applyConditions(context, joined, [
    ...remaining,
    ...conjuncts.filter((conjunct) => !isRowLocal(conjunct)),
  ]);
}

/** Computes on one side or the other whatever subqueries and clocks a join's condition holds. */
export function localCondition(
  context: PlanContext,
  left: Operator,
  right: Operator,
  on: Node[],
): [Operator, Operator, Node[]] {
  const [newLeft, afterLeft] = hoist(context, left, on);
  const [newRight, local] = hoist(context, right, afterLeft);
  if (!isRowLocal(allOf(local)))
    throw new Unsupported("a subquery in an outer join's ON clause refers to both sides");
  return [newLeft, newRight, local];
}

function leftJoin(context: PlanContext, left: Operator, right: Operator, on: Node[]): Operator {
  const own = on.filter((conjunct) => covers(context, [right], conjunct));
  const shared = on.filter((conjunct) => !own.includes(conjunct));
  return join("left", ...localCondition(context, left, applyConditions(context, right, own), shared));
}

/** A left join, and the right rows that it missed. */
function fullJoin(context: PlanContext, ...sides: [Operator, Operator, Node[]]): Union {
  const [left, right, on] = localCondition(context, ...sides);
  const both = join("left", left, right, on);
  const values = (missing: Operator | undefined): Union["branches"][number]["values"] =>
    Object.fromEntries(both.columns.map((id) => [id, missing?.columns.includes(id) ? { nullLike: id } : id]));
  const branches = [
    { input: both, values: values(undefined) },
    { input: join("anti", both.right, both.left, on), values: values(left) },
  ];
  return { kind: "union", columns: both.columns, branches };
}

export function outerJoin(
  context: PlanContext,
  type: JoinType,
  left: Operator,
  right: Operator,
  on: Node[],
): Operator {
  if (type === "JOIN_FULL") return fullJoin(context, left, right, on);
  return type === "JOIN_RIGHT" ? leftJoin(context, right, left, on) : leftJoin(context, left, right, on);
}
