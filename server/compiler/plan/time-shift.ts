import type { Node } from "libpg-query";
import { scannedType } from "../lineage";
import type { ColumnId, Operator } from "../operators";
import { asColumn, columnsIn } from "../syntax/columns";
import { expression } from "../syntax/text";
import { as, nameParts } from "../syntax/tree";
import type { PlanContext } from "./context";

/**
 * An expression that equals a date or timestamp column plus `shift`, give or take `slack`. A search by the
 * expression can then use an index on the column. Both are intervals that add up.
 */
export interface TimeShift {
  column: ColumnId;
  shift: Node[];
  slack: Node[];
}

const TIME_TYPES = ["date", "timestamp", "timestamptz"];

/** No time zone's offset, or change of offset, has been larger. */
const zoneSlack = (): Node => expression("interval '26 hours'");

const UNIT_DAYS: Record<string, number> = {
  minute: 1,
  hour: 1,
  day: 1,
  week: 7,
  month: 31,
  quarter: 92,
  year: 366,
};

/** A literal that is added to a time: an interval, or a number of days. */
export function amountOf(node: Node | undefined): Omit<TimeShift, "column"> | undefined {
  if (node && as("A_Const", node)?.ival)
    return { shift: [expression("$1 * interval '1 day'", node)], slack: [] };
  const cast = as("TypeCast", node);
  const text = as("A_Const", cast?.arg)?.sval?.sval;
  if (!node || !text || nameParts(cast?.typeName?.names).at(-1) !== "interval" || /-|ago/.test(text))
    return undefined;
  if (/^[\d:.]+$/.test(text)) return { shift: [node], slack: [] };
  if (/^\d+ days?( [\d:.]+)?$/.test(text)) return { shift: [node], slack: [zoneSlack()] };
  // Months differ in length, and intervals compare as if each had 30 days.
  return { shift: [node], slack: [expression("$1 * 0.02 + interval '5 days'", node)] };
}

export const negated = (shift: Node[]): Node[] => shift.map((each) => expression("$1 * -1", each));

/** The time that an expression is computed from, and how far it moves that time. */
function oneStep(
  context: PlanContext,
  value: Node,
): [Node | undefined, Omit<TimeShift, "column">] | undefined {
  const cut = (days: number) => ({ shift: [], slack: [expression(`interval '${days} days'`), zoneSlack()] });
  const cast = as("TypeCast", value);
  const type = nameParts(cast?.typeName?.names).at(-1) ?? "";
  if (TIME_TYPES.includes(type) && !cast?.typeName?.arrayBounds)
    return [cast?.arg, cut(type === "date" ? 1 : 0)];

  const call = as("FuncCall", value);
  if (call && context.routinesFor(call).every(({ isBuiltIn }) => isBuiltIn)) {
    const name = nameParts(call.funcname).at(-1);
    const [first, second] = call.args ?? [];
    const word = as("A_Const", as("TypeCast", first)?.arg)?.sval?.sval?.toLowerCase() ?? "";
    if (name === "date") return [first, cut(1)];
    if (name === "timezone" && /^[a-z_/]+$/.test(word)) return [second, cut(1)];
    if (name === "date_trunc" && UNIT_DAYS[word]) return [second, cut(UNIT_DAYS[word])];
  }

  const { kind, name, lexpr, rexpr } = as("A_Expr", value) ?? {};
  const sign = kind === "AEXPR_OP" ? nameParts(name).join(".") : "";
  const amount = sign === "+" || sign === "-" ? amountOf(rexpr) : undefined;
  return amount && [lexpr, { ...amount, shift: sign === "+" ? amount.shift : negated(amount.shift) }];
}

export function asTimeShift(
  context: PlanContext,
  input: Operator,
  value: Node | undefined,
): TimeShift | undefined {
  if (!value || columnsIn(value).length !== 1) return undefined;
  const column = asColumn(value);
  if (column)
    return TIME_TYPES.includes(scannedType(input, column) ?? "")
      ? { column, shift: [], slack: [] }
      : undefined;
  const [from, step] = oneStep(context, value) ?? [];
  const inner = asTimeShift(context, input, from);
  return (
    inner &&
    step && { ...inner, shift: [...inner.shift, ...step.shift], slack: [...inner.slack, ...step.slack] }
  );
}
