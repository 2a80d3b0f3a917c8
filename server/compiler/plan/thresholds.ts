import type { Node } from "libpg-query";
import type { Operator, Threshold } from "../operators";
import { asComparison, column } from "../syntax/columns";
import { expression } from "../syntax/text";
import { as, nameParts, rewrite } from "../syntax/tree";
import { searchable } from "./build";
import type { PlanContext } from "./context";
import { isRowLocal, scalarOf } from "./hoist";
import { amountOf, asTimeShift, negated, type TimeShift } from "./time-shift";

/** A comparison of something from each row with something that is the same for all rows, but changes. */
export interface MovingComparison {
  conjunct: Node;
  value: Node;
  boundary: Node;
  isEquality: boolean;
  /** Set if the comparison turns where a time column, shifted, meets the boundary. */
  time?: TimeShift;
}

/** `placed > now() - interval '1 day'`, `now() - placed < interval '1 day'` or `total > (SELECT avg(…) …)`. */
export function asMovingComparison(
  context: PlanContext,
  input: Operator,
  conjunct: Node,
): MovingComparison | undefined {
  const isOwn = (node: Node): boolean => isRowLocal(node) && context.freeColumns(node).length > 0;
  const isShared = (node: Node): boolean => !isRowLocal(node) && context.freeColumns(node).length === 0;
  const direct = asComparison(conjunct, isOwn, isShared);
  if (direct) {
    const { first: value, second: boundary, operator } = direct;
    return {
      conjunct,
      value,
      boundary,
      isEquality: operator === "=" || operator === "<>",
      time: asTimeShift(context, input, value),
    };
  }

  const aged = asComparison(
    conjunct,
    (node) => "A_Expr" in node,
    (node) => amountOf(node) !== undefined,
  );
  const { name, lexpr: boundary, rexpr: value } = as("A_Expr", aged?.first) ?? {};
  const [time, age] = [asTimeShift(context, input, value), amountOf(aged?.second)];
  if (
    nameParts(name).join() !== "-" ||
    !boundary ||
    !value ||
    !isShared(boundary) ||
    !isOwn(value) ||
    !time ||
    !age
  )
    return undefined;
  const shifted = { ...time, shift: [...time.shift, ...age.shift], slack: [...time.slack, ...age.slack] };
  return { conjunct, value, boundary, isEquality: false, time: shifted };
}

function sum(intervals: Node[]): Node {
  return intervals.reduce((total, each) => expression("$1 + $2", total, each), expression("interval '0'"));
}

/** Adds the comparison's outcome to each row, as the column `flag`. */
export function threshold(
  context: PlanContext,
  input: Operator,
  comparison: MovingComparison,
  flag = context.newColumn(),
): Threshold {
  const { conjunct, value, time, isEquality } = comparison;
  const [boundary, boundaryColumn] = scalarOf(context, comparison.boundary);
  const isNear = time && time.shift.length + time.slack.length > 0;
  return {
    kind: "threshold",
    input: searchable(input),
    columns: [...input.columns, flag],
    boundary,
    boundaryColumn,
    flag,
    test: rewrite(conjunct, (node) => (node === comparison.boundary ? column(boundaryColumn) : undefined)),
    searched: isNear ? column(time.column) : value,
    isEquality,
    margins: isNear
      ? [sum(negated([...time.shift, ...time.slack])), sum([...negated(time.shift), ...time.slack])]
      : undefined,
  };
}
