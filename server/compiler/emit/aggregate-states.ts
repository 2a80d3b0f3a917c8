import type { Aggregate, AggregateCall } from "../operators";
import { SUM_TYPES } from "./condense";
import type { Emitter } from "./emitter";
import { type Field, inexactText, ownField } from "./fields";
import { renderCall } from "./render";

/** One stored value of a group. In `merge` and `stale`, `s` is the stored group and `d` its delta. */
export interface State {
  field: Field;
  /** The aggregate that computes it from all the group's rows. */
  fill: string;
  /** Aggregates over the group's weighted changes, by name. */
  deltas: Record<string, string>;
  merge: string;
  /** When the changes do not determine the new value, and the group must be read again. */
  stale?: string;
  /** `stale` holds in ordinary use, so the group's rows should be indexed. */
  isOftenStale?: boolean;
}

interface CallStates {
  states: State[];
  value: string;
}

type SumStates = [sum: State, count: State, ...others: State[]];
type Spread = Extract<AggregateCall, { kind: "spread" }>;

export interface GroupState {
  states: State[];
  /** Each call's result, from the states. */
  values: string[];
  /** Columns that can be grouped by, beside the keys, when filling. */
  alsoGrouped: string[];
  /** Every touched group is read again. */
  isRecomputed: boolean;
}

const LARGE_GROUP = 1000;
const ALWAYS = "true";
const ADDED = "FILTER (WHERE w > 0)";
const REMOVED = "FILTER (WHERE w < 0)";

const plus = (name: string): string => `coalesce(s.${name} + d.${name}, s.${name}, d.${name})`;

function countState(name: string, argument?: string): State {
  const counted = argument ? `FILTER (WHERE num_nonnulls(${argument}) = 1)` : "";
  return {
    field: ownField(name, "int8"),
    fill: `count(${argument ?? "*"})`,
    deltas: { [name]: `coalesce(sum(w) ${counted}, 0)::int8` },
    merge: `coalesce(s.${name}, 0) + d.${name}`,
  };
}

/** Bounds that hold every value a group has had since it was last read whole. */
function boundStates(name: string, type: string, value: string): [State, State] {
  const bound = (side: string, aggregate: string, pick: string): State => ({
    field: ownField(`${name}_${side}`, type),
    fill: `${aggregate}(${value})`,
    deltas: { [`${name}_${side}`]: `${aggregate}(${value})` },
    merge: `${pick}(s.${name}_${side}, d.${name}_${side})`,
  });
  return [bound("low", "min", "LEAST"), bound("high", "max", "GREATEST")];
}

/**
 * The last digits of a long sum depend on the order of its terms anyway. Subtracting does no more harm
 * than that, while the sum stays at least half as large as it, or any term that came or went, has been.
 */
function sparingLargeGroups(x: string, sum: State, count: State): SumStates {
  const name = `${x}_peak`;
  const peak: State = {
    field: ownField(name, "float8"),
    fill: "0::float8",
    deltas: { [name]: `max(abs(${x}::float8))` },
    merge: `GREATEST(s.${name}, d.${name}, abs(s.${sum.field.name}))`,
  };
  const size = `abs(${plus(sum.field.name)})`;
  const isHarmless = `${count.merge} >= ${LARGE_GROUP} AND ${peak.merge} < 'Infinity' AND ${peak.merge} - ${size} <= ${size}`;
  return [{ ...sum, stale: `${sum.stale} AND NOT (${isHarmless})` }, count, peak];
}

function sumStates(argument: Field, isAverage: boolean): SumStates {
  const x = argument.name;
  const builtIn = argument.builtIn ?? "";
  const isFloat = builtIn.startsWith("float");
  const type = isFloat && isAverage ? "float8" : (SUM_TYPES[builtIn] ?? builtIn);
  const name = `${x}_sum_${type}`;
  const count = countState(`${x}_count`, x);
  const added = plus(name);
  const sum: State = {
    field: ownField(name, type),
    fill: `sum(${x}${isFloat ? `::${type}` : ""})`,
    deltas: { [name]: `sum(${x}::${type} * w)::${type}` },
    merge: `CASE WHEN ${count.merge} > 0 THEN ${added} END`,
  };
  const staleIfRemoved = (test: string): State => ({
    ...sum,
    deltas: { ...sum.deltas, [`${name}_lost`]: `bool_or(${test}) ${REMOVED}` },
    stale: `d.${name}_lost`,
  });
  if (isFloat) {
    // Subtracting cannot undo rounding, NaN or infinity.
    const rounded = { ...staleIfRemoved(`${x} IS NOT NULL`), isOftenStale: true };
    return type === "float8" ? sparingLargeGroups(x, rounded, count) : [rounded, count];
  }
  if (builtIn === "interval") return [staleIfRemoved(`NOT isfinite(${x})`), count];
  if (builtIn !== "numeric") return [sum, count];
  const exact = staleIfRemoved(`${x} IS NOT NULL AND scale(${x}) IS NULL`);
  if (argument.hasModifier) return [exact, count];

  // A sum shows as many decimals as its longest term, so it is in doubt when such a term leaves.
  const [low, high] = boundStates(`${x}_scale`, "int4", `scale(${x})`);
  const deltas = {
    ...high.deltas,
    [`${x}_scale_in`]: `max(scale(${x})) ${ADDED}`,
    [`${x}_scale_out`]: `max(scale(${x})) ${REMOVED}`,
  };
  const stale = `d.${x}_scale_out = ${high.merge} AND ${low.merge} < ${high.merge}
    AND GREATEST(d.${x}_scale_in, min_scale(${added}), -1) < ${high.merge}`;
  return [exact, count, low, { ...high, deltas, stale }];
}

/** From exact sums, with the digits that PostgreSQL gives: those of the quotient, for its root too. */
function exactSpread(argument: Field, { isSample, isRoot }: Spread): CallStates {
  const x = argument.name;
  const states = sumStates(argument, false);
  const [sum, count] = [`${states[0].field.name}::numeric`, `${states[1].field.name}::numeric`];
  const name = `${x}_squares`;
  const squares: State = {
    field: ownField(name, "numeric"),
    fill: `sum(${x}::numeric * ${x})`,
    deltas: { [name]: `sum(${x}::numeric * ${x} * w)` },
    merge: `CASE WHEN ${states[1].merge} > 0 THEN ${plus(name)} END`,
  };
  const excess = `(${count} * ${name} - ${sum} * ${sum})`;
  const variance = `${excess} / (${count} * (${count} - ${Number(isSample)}))`;
  // The root is taken to many more places first, so that it is in effect rounded once.
  const root = `round(sqrt(round(${variance}, scale(${variance}) + 40)), scale(${variance}))`;
  return {
    states: [...states, squares],
    value: `CASE WHEN ${count} <= ${Number(isSample)} THEN NULL WHEN ${excess} = 'NaN' THEN 'NaN' WHEN ${excess} = 0 THEN 0
      ELSE ${isRoot ? root : variance} END`,
  };
}

function extremeState(field: Field, kind: "min" | "max", argument: string): State {
  const { name } = field;
  const reaches = (value: string): string =>
    `(num_nonnulls(${value}) = 1 AND ${kind === "min" ? "record_le" : "record_ge"}(ROW(${value}::${field.type}), ROW(s.${name})))`;
  return {
    field,
    fill: `pg_catalog.${kind}(${argument})`,
    deltas: {
      [`${name}_in`]: `pg_catalog.${kind}(${argument}) ${ADDED}`,
      [`${name}_out`]: `pg_catalog.${kind}(${argument}) ${REMOVED}`,
    },
    merge: `${kind === "min" ? "LEAST" : "GREATEST"}(d.${name}_in, s.${name})`,
    stale: `${reaches(`d.${name}_out`)} AND NOT ${reaches(`d.${name}_in`)}`,
    isOftenStale: true,
  };
}

function callStates(emitter: Emitter, call: AggregateCall): CallStates {
  const field = { ...emitter.field(call.id), name: `${call.id}_value` };
  const only = (state: State): CallStates => ({
    states: [state],
    value: state.field.name,
  });
  const recomputed = (): CallStates =>
    only({
      field,
      fill: renderCall(call),
      deltas: {},
      merge: `s.${field.name}`,
      stale: ALWAYS,
      isOftenStale: true,
    });
  switch (call.kind) {
    case "count rows":
      return only(GROUP_ROWS);
    case "count":
      return only(countState(`${call.argument}_count`, call.argument));
    case "min":
    case "max":
      return only(extremeState(field, call.kind, call.argument));
    case "spread": {
      const argument = emitter.field(call.argument);
      return SUM_TYPES[argument.builtIn ?? ""] ? exactSpread(argument, call) : recomputed();
    }
    case "opaque":
      return recomputed();
    case "dependent":
      return only({
        field,
        fill: field.equalMeansIdentical ? call.argument : `tidemark.any_value(${call.argument})`,
        deltas: { [field.name]: `tidemark.any_value(${call.argument}) ${ADDED}`, grew: "bool_or(w > 0)" },
        merge: `CASE WHEN d.grew THEN d.${field.name} ELSE s.${field.name} END`,
      });
    default: {
      const states = sumStates(emitter.field(call.argument), call.kind === "avg");
      const [sum, count] = [states[0].field.name, states[1].field.name];
      // PostgreSQL's average of floats starts from zero, so it is never -0.
      const total = field.builtIn === "float8" ? `(${sum} + 0)` : `${sum}::${field.type}`;
      return { states, value: call.kind === "sum" ? sum : `${total} / NULLIF(${count}, 0)` };
    }
  }
}

export const GROUP_ROWS: State = countState("group_rows");

/** A group shows one of its rows' keys. If they differ, as 1.0 and 1.00 do, that row may be the one that left. */
function keyImageStates(keys: Field[]): State[] {
  return inexactText(keys, "i").flatMap((text) => {
    const [low, high] = boundStates("key", "text", text);
    const deltas = { ...high.deltas, shrank: "bool_or(w < 0)" };
    return [low, { ...high, deltas, stale: `d.shrank AND ${low.merge} <> ${high.merge}` }];
  });
}

export function groupState(emitter: Emitter, { keys, calls }: Aggregate): GroupState {
  const planned = calls.map((call) => ({ id: call.id, ...callStates(emitter, call) }));
  const all = [
    GROUP_ROWS,
    ...keyImageStates(emitter.fields(keys)),
    ...planned.flatMap(({ states }) => states),
  ];
  return {
    states: [...new Map(all.map((state) => [state.field.name, state])).values()],
    values: planned.map(({ id, value }) => `${value} AS ${id}`),
    isRecomputed: all.some(({ stale }) => stale === ALWAYS),
    alsoGrouped: calls.flatMap((call) =>
      call.kind === "dependent" && emitter.field(call.id).equalMeansIdentical ? call.argument : [],
    ),
  };
}
