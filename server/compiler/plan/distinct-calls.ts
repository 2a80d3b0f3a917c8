import { originOf } from "../lineage";
import { type AggregateCall, type ColumnId, inputsFirst, type Operator, type Union } from "../operators";
import { column } from "../syntax/columns";
import { expression } from "../syntax/text";
import { required } from "../syntax/tree";
import { aggregate, findableBy } from "./aggregates";
import type { PlanContext } from "./context";
import { distinct } from "./partitions";

/** Such groups, one for each row of a table, are small as a rule. */
function groupsByPrimaryKey(input: Operator, keys: ColumnId[]): boolean {
  const origins = keys.flatMap((key) => originOf(input, key) ?? []);
  return inputsFirst(input).some((scan) => {
    if (scan.kind !== "scan" || scan.table.primaryKey.length === 0) return false;
    const grouped = origins
      .filter(({ holder }) => holder === scan)
      .map((origin) => scan.names[origin.column]);
    return scan.table.primaryKey.every((name) => grouped.includes(name));
  });
}

/** One row for each group, from aggregates that have the same groups. A join could not match NULL keys by index. */
function sideBySide(
  context: PlanContext,
  parts: Operator[],
  keys: ColumnId[],
  outputs: Map<ColumnId, ColumnId>,
): Operator {
  const carried = [...outputs].map(([id, from]) => ({ id, from, carrier: context.newColumn() }));
  const union: Union = {
    kind: "union",
    columns: [...keys, ...carried.map(({ carrier }) => carrier)],
    branches: parts.map((input) => ({
      input,
      values: Object.fromEntries([
        ...keys.map((key) => [key, key]),
        ...carried.map(({ from, carrier }) => [
          carrier,
          input.columns.includes(from) ? from : { nullLike: from },
        ]),
      ]),
    })),
  };
  const picks = carried.map(
    ({ id, carrier }): AggregateCall => ({
      id,
      kind: "opaque",
      call: expression("tidemark.any_value($1)", column(carrier)),
    }),
  );
  return aggregate(union, keys, picks);
}

/**
 * Like aggregate(), but computes each call that has DISTINCT from stored distinct values, so that a change does
 * not cost its whole group. Groups that are small, or recomputed anyway, are not worth that store.
 */
export function aggregateStoringDistinct(
  context: PlanContext,
  input: Operator,
  keys: ColumnId[],
  calls: AggregateCall[],
): Operator {
  const others = calls.filter((call) => call.kind !== "opaque");
  const storable = calls.flatMap((call) =>
    call.kind === "opaque" && call.distinct ? { call, ...call.distinct } : [],
  );
  if (
    storable.length === 0 ||
    storable.length + others.length < calls.length ||
    groupsByPrimaryKey(input, keys)
  )
    return aggregate(input, keys, calls);

  const isAlone = calls.length === 1;
  const outputs = new Map(calls.map(({ id }) => [id, isAlone ? id : context.newColumn()]));
  const parts = storable.map(({ call, columns, isCount }) => {
    const id = required(outputs.get(call.id));
    return aggregate(distinct(input, [...keys, ...columns]), keys, [
      isCount ? { id, kind: "count", argument: required(columns[0]) } : { ...call, id },
    ]);
  });
  if (isAlone) return required(parts[0]);
  const rereads = keys.length > 0 && others.some(({ kind }) => kind === "min" || kind === "max");
  const rest = rereads ? findableBy(input, keys) : input;
  const renamed = others.map((call) => ({ ...call, id: required(outputs.get(call.id)) }));
  return sideBySide(
    context,
    renamed.length > 0 ? [aggregate(rest, keys, renamed), ...parts] : parts,
    keys,
    outputs,
  );
}
