import type { Dice } from "../../testing/dice";
import { type Column, literal, type Type } from "./schema";

/** What an expression may mention. */
export interface Reach {
  dice: Dice;
  columns: Column[];
  /** A query that returns these types and may mention these columns; undefined once there are enough. */
  subquery(types: Type[], outer: Column[], isScalar?: boolean): string | undefined;
}

const SPREADS = ["stddev", "stddev_pop", "variance", "var_pop"];
const COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">="];

export function someType({ dice, columns }: Reach): Type {
  return columns.length === 0 || dice.chance(30) ? "int" : dice.pick(columns).type;
}

/** A column if there is one of the type. A constant is cast, so that it is never read as a position. */
export function plainValue({ dice, columns }: Reach, type: Type): string {
  const candidates = columns.filter((column) => column.type === type);
  return candidates.length > 0 ? dice.pick(candidates).name : `(${literal(dice, type)})::${type}::${type}`;
}

/** Nothing here can fail, nor depend on which of two equal numerics a group happens to show. */
function computed(reach: Reach, type: Type): string {
  const { dice } = reach;
  const of = (wanted: Type): string => plainValue(reach, wanted);
  switch (type) {
    case "int":
      return dice.pick([
        `(${of("int")} + ${of("int")})`,
        `(${of("int")} % 2)`,
        `(6 / NULLIF(${of("int")}, 0))`,
        `folded(${of("int")})`,
        `length(${of("text")})`,
        `extract(day FROM ${of("timestamptz")})::int`,
      ]);
    case "text":
      return dice.pick([`lower(${of("text")})`, `left(${of("text")} || ${of("int")}, 3)`]);
    case "numeric":
      return dice.pick([`(${of("numeric")} * ${of("int")})`, `(${of("numeric")} - ${of("numeric")})`]);
    case "bool":
      return condition(reach);
    case "timestamptz":
      return dice.pick([`date_trunc('day', ${of(type)})`, `(${of(type)} + interval '1 hour')`]);
    case "float8":
      return `(${of("float8")} + ${of("int")})`;
  }
}

export function value(reach: Reach, type: Type): string {
  const { dice } = reach;
  const plain = (): string => plainValue(reach, type);
  return dice.oneOf(
    [24, plain],
    [5, () => computed(reach, type)],
    [2, () => `COALESCE(${plain()}, ${literal(dice, type)})`],
    [
      2,
      () => `CASE WHEN ${condition(reach)} THEN ${plain()} ${dice.chance(50) ? `ELSE ${plain()}` : ""} END`,
    ],
    [2, () => scalarSubquery(reach, type) ?? plain()],
    [type === "timestamptz" ? 2 : 0, () => "now()"],
  );
}

function scalarSubquery(reach: Reach, type: Type): string | undefined {
  const query = reach.subquery([type], reach.dice.chance(60) ? reach.columns : [], true);
  return query && `(${query})`;
}

function subqueryTest(reach: Reach): string | undefined {
  const { dice, columns } = reach;
  const type = someType(reach);
  const test = (before: string, types: Type[], correlation: number): string | undefined => {
    const query = reach.subquery(types, dice.chance(correlation) ? columns : []);
    return query && `${before} (${query})`;
  };
  const operand = plainValue(reach, type);
  const not = dice.chance(45) ? "NOT " : "";
  return dice.oneOf(
    [5, () => test(`${not}EXISTS`, ["int"], 90)],
    [5, () => test(`${operand} ${not}IN`, [type], 25)],
    [1, () => test(`(${operand}, ${plainValue(reach, "int")}) ${not}IN`, [type, "int"], 25)],
    [1, () => test(`${operand} ${dice.pick(COMPARISONS)} ${dice.pick(["ANY", "ALL"])}`, [type], 25)],
    [3, () => `${operand} ${dice.pick(COMPARISONS)} ${scalarSubquery(reach, type) ?? operand}`],
  );
}

export function condition(reach: Reach): string {
  const { dice } = reach;
  const type = someType(reach);
  const plain = (): string => plainValue(reach, type);
  const compared = (): string => `${plain()} ${dice.pick(COMPARISONS.slice(1))} ${literal(dice, type)}`;
  const hasTime = reach.columns.some((column) => column.type === "timestamptz");
  const clock = (): string => {
    const form = dice.pick(["$", "$", "$::date", "date_trunc('day', $)", "$ + interval '1 day'"]);
    const moving = dice.chance(30) ? scalarSubquery({ ...reach, columns: [] }, "timestamptz") : undefined;
    const boundary = moving ?? dice.pick(["now()", "now() - interval '200 ms'", "current_date"]);
    return `${form.replace("$", plainValue(reach, "timestamptz"))} ${dice.pick(COMPARISONS)} ${boundary}`;
  };
  return `(${dice.oneOf(
    [5, compared],
    [2, () => `${value(reach, type)} ${dice.pick(COMPARISONS)} ${value(reach, type)}`],
    [2, () => `${plain()} IS ${dice.pick(["NULL", "NOT NULL", "NOT NULL"])}`],
    [1, () => `${plain()} IS ${dice.pick(["", "NOT"])} DISTINCT FROM ${plain()}`],
    [1, () => `${plain()} ${dice.pick(["", "NOT"])} IN (${literal(dice, type)}, ${literal(dice, type)})`],
    [3, () => `${condition(reach)} ${dice.pick(["AND", "OR", "OR"])} ${condition(reach)}`],
    [1, () => `NOT ${condition(reach)}`],
    [7, () => subqueryTest(reach) ?? compared()],
    [hasTime ? 3 : 0, clock],
  )})`;
}

/** Its argument always names a column of `reach`, or PostgreSQL would give it to an outer query. */
export function aggregate(reach: Reach, type: Type): string {
  const { dice } = reach;
  const local: Reach = { ...reach, subquery: (types, _, isScalar) => reach.subquery(types, [], isScalar) };
  const of = (wanted: Type): string => value(local, wanted);
  const filter = dice.chance(20) ? ` FILTER (WHERE ${condition(local)})` : "";
  const extreme = (): string => `${dice.pick(["min", "max"])}(${of(type)})${filter}`;
  const distinct = (): string => (dice.chance(20) ? "DISTINCT " : "");
  const sorted = plainValue(reach, "text");
  switch (type) {
    case "int":
      return dice.oneOf(
        [4, () => `count(*)${filter}`],
        [3, () => `count(${distinct()}${of(someType(reach))})${filter}`],
        [4, () => `sum(${distinct()}${of("int")})${filter}::bigint`],
        [4, extreme],
        [1, () => `any_bits(${of("int")})${filter}`],
        [1, () => `percentile_disc(0.5) WITHIN GROUP (ORDER BY ${of("int")})${filter}`],
      );
    case "numeric":
      return dice.oneOf(
        [3, () => `sum(${of("numeric")})${filter}`],
        [3, () => `round(avg(${of(dice.pick(["int", "numeric"]))})${filter}, 4)`],
        [2, extreme],
        [2, () => `round(${dice.pick(SPREADS)}(${of(dice.pick(["int", "numeric"]))})${filter}, 4)`],
      );
    case "text":
      return dice.oneOf(
        [2, extreme],
        [1, () => `string_agg(${distinct()}${sorted}, ',' ORDER BY ${sorted})${filter}`],
      );
    case "bool":
      return `${dice.pick(["bool_or", "bool_and"])}(${of("bool")})${filter}`;
    case "float8":
      return dice.oneOf([2, () => `sum(${of("float8")})${filter}`], [1, extreme]);
    case "timestamptz":
      return extreme();
  }
}

/** Rows that tie in the window's order get the same answer from each of these. */
export function windowCall(reach: Reach, type: Type): string {
  const { dice } = reach;
  const key = (): string => plainValue(reach, someType(reach));
  const partition = dice.chance(75) ? `PARTITION BY ${dice.times(1, 2, key).join(", ")}` : "";
  const over = `OVER (${partition} ${dice.chance(70) ? `ORDER BY ${key()} ${dice.pick(["", "DESC"])}` : ""})`;
  if (type === "int") return `${dice.pick(["rank()", "dense_rank()", "count(*)"])} ${over}`;
  const name = { bool: "bool_or", numeric: "sum", float8: "sum", text: "max", timestamptz: "min" }[type];
  return `${name}(${plainValue(reach, type)}) ${over}`;
}
