import type { Dice } from "../../testing/dice";
import { type Column, literal, type Table } from "./schema";

/** Some times lie just ahead, so that the clock passes them between one refresh and another. */
function value(dice: Dice, { type }: Column): string {
  if (dice.chance(15)) return "NULL";
  return type === "timestamptz" && dice.chance(50)
    ? `now() + interval '${dice.between(0, 1500)} ms'`
    : literal(dice, type);
}

export function insertRows(dice: Dice, { name, columns, hasKey }: Table): string {
  const row = (): string[] =>
    columns.map((column, index) => (hasKey && index === 0 ? `${dice.between(0, 7)}` : value(dice, column)));
  const rows = dice.times(2, 4, row).flatMap((each) => (dice.chance(20) ? [each, each] : [each]));
  return `INSERT INTO ${name} VALUES ${rows.map((each) => `(${each.join(", ")})`).join(", ")} ON CONFLICT DO NOTHING`;
}

function changeTable(dice: Dice, table: Table): string {
  const some = (): string => {
    const { name, type } = dice.pick(table.columns);
    return dice.chance(20) ? `${name} IS NULL` : `${name} = ${literal(dice, type)}`;
  };
  const update = (): string => {
    const column = dice.pick(table.columns.slice(table.hasKey ? 1 : 0));
    return `UPDATE ${table.name} SET ${column.name} = ${value(dice, column)} WHERE ${some()} OR ${some()}`;
  };
  return dice.oneOf(
    [8, () => insertRows(dice, table)],
    [6, update],
    [6, () => `DELETE FROM ${table.name} WHERE ${some()} OR ${some()}`],
    [1, () => `UPDATE ${table.name} SET k1 = k1`],
    [1, () => `DELETE FROM ${table.name}`],
  );
}

/** One transaction that changes one table, or several, or one several times. */
export function generateChange(dice: Dice, tables: Table[]): string {
  return dice.times(1, 5, () => changeTable(dice, dice.pick(tables))).join(";\n");
}
