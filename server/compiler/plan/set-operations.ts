import type { SelectStmt } from "libpg-query";
import type { AggregateCall, ColumnId, Operator, Union } from "../operators";
import { column } from "../syntax/columns";
import { expression } from "../syntax/text";
import { required } from "../syntax/tree";
import { aggregate } from "./aggregates";
import { filter, project } from "./build";
import type { PlanContext } from "./context";
import { distinct } from "./partitions";
import type { Scope } from "./scope";
import { planQuery } from "./select";

/** How many copies of a row to return, from how many the left ($1) and the right ($2) have. */
const COPIES = {
  SETOP_INTERSECT: { all: "LEAST($1, $2)", distinct: "$1 > 0 AND $2 > 0" },
  SETOP_EXCEPT: { all: "$1 - $2", distinct: "$1 > 0 AND $2 = 0" },
};

/** INTERSECT and EXCEPT count each row on both sides, so every set operation is a UNION ALL and a grouping. */
export function planSetOperation(
  context: PlanContext,
  scope: Scope,
  select: SelectStmt,
): { operator: Operator; outputs: ColumnId[] } {
  const arms = [select.larg, select.rarg].map((arm) => planQuery(context, required(arm), scope));
  const outputs = required(arms[0]).outputs.map(() => context.newColumn());
  const sides = select.op === "SETOP_UNION" ? [] : arms.map(() => context.newColumn());
  const branches = arms.map(({ operator, outputs: own }, arm) => {
    const marks = sides.map((_, side) => ({
      id: context.newColumn(),
      value: expression(side === arm ? "true" : "NULL::boolean"),
    }));
    const given = [...own, ...marks.map(({ id }) => id)];
    return {
      input: project(operator, marks, [...new Set(given)]),
      values: Object.fromEntries([...outputs, ...sides].map((id, index) => [id, required(given[index])])),
    };
  });
  const union: Union = { kind: "union", branches, columns: [...outputs, ...sides] };
  if (select.op !== "SETOP_INTERSECT" && select.op !== "SETOP_EXCEPT") {
    return { operator: select.all ? union : distinct(union, outputs), outputs };
  }

  const counts = sides.map(
    (argument): AggregateCall => ({ id: context.newColumn(), kind: "count", argument }),
  );
  const counted = aggregate(union, outputs, counts);
  const copies = expression(
    COPIES[select.op][select.all ? "all" : "distinct"],
    ...counts.map(({ id }) => column(id)),
  );
  if (!select.all) return { operator: filter(counted, [copies]), outputs };
  const copy = { id: context.newColumn(), value: expression("pg_catalog.generate_series(1, $1)", copies) };
  return {
    operator: { ...project(counted, [copy], [...outputs, copy.id]), multiplying: [copy.id] },
    outputs,
  };
}
