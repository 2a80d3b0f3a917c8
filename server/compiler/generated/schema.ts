import type { Dice } from "../../testing/dice";

export const TYPES = ["int", "text", "numeric", "bool", "timestamptz", "float8"] as const;
export type Type = (typeof TYPES)[number];

export interface Column {
  /** As SQL refers to it. */
  name: string;
  type: Type;
}

export interface Relation {
  name: string;
  columns: Column[];
}

export interface Table extends Relation {
  /** Its first column is a primary key. */
  hasKey: boolean;
  definition: string;
}

const DECLARATIONS: Record<Type, string[]> = {
  int: ["int", "int", "bigint", "smallint", "whole"],
  text: ["text", "varchar(40)"],
  numeric: ["numeric", "numeric(8,2)"],
  bool: ["boolean"],
  timestamptz: ["timestamptz"],
  float8: ["float8"],
};

export const SHARED_OBJECTS = `
  CREATE DOMAIN whole AS int CHECK (VALUE >= 0);
  CREATE FUNCTION folded(bigint) RETURNS bigint LANGUAGE sql IMMUTABLE AS 'SELECT abs($1) % 3';
  CREATE AGGREGATE any_bits(bigint) (SFUNC = int8or, STYPE = bigint)`;

/** Few values, so that rows match and repeat. Floats are halves, which add up the same in any order. */
export function literal(dice: Dice, type: Type): string {
  switch (type) {
    case "int":
      return String(dice.between(0, 3));
    case "text":
      return `'${dice.pick(["a", "b", "B", "", "it''s"])}'::text`;
    case "numeric":
      return dice.pick(["0.0", "1.0", "1.00", "2.5", "(-0.25)", "3.000"]);
    case "bool":
      return dice.pick(["true", "false"]);
    case "timestamptz":
      return `timestamptz '2020-01-0${dice.between(1, 3)} ${dice.pick(["00", "23"])}:00Z'`;
    case "float8":
      return `${dice.between(0, 4) / 2}::float8`;
  }
}

export function generateTable(dice: Dice, name: string): Table {
  const types: Type[] = ["int", "int", ...dice.times(2, 4, () => dice.pick(TYPES))];
  const columns = types.map((type, index) => ({ name: `k${index}`, type }));
  const hasKey = dice.chance(30);
  const list = columns.map((column) => `${column.name} ${dice.pick(DECLARATIONS[column.type])}`);
  const created = `CREATE TABLE ${name} (${list.join(", ")}${hasKey ? ", PRIMARY KEY (k0)" : ""})`;
  const statements = dice.chance(20)
    ? [
        `${created} PARTITION BY LIST (k0)`,
        `CREATE TABLE ${name}_low PARTITION OF ${name} FOR VALUES IN (0, 1)`,
        `CREATE TABLE ${name}_rest PARTITION OF ${name} DEFAULT`,
      ]
    : [created];
  if (dice.chance(50)) statements.push(`CREATE INDEX ON ${name} (${dice.pick(columns).name})`);
  return { name, columns, hasKey, definition: statements.join(";\n") };
}
