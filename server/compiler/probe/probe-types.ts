import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { rolledBack } from "../../database/rolled-back";
import { renderOperator } from "../emit/render";
import type { ColumnType } from "../facts";
import { type ColumnId, inputsFirst, type Operator } from "../operators";
import { describeColumns } from "./describe-columns";

export type Types = Map<ColumnId, ColumnType>;

/** Has PostgreSQL work out every column's type, by making each operator a view for a moment. */
export function probeTypes(tx: Executor, prefix: string, root: Operator): Promise<Types> {
  const operators = inputsFirst(root);
  const viewOf = (operator: Operator): string => `tidemark.${prefix}_probe${operators.indexOf(operator)}`;
  const statements = operators.map((operator) => {
    const query = renderOperator(operator, {
      rows: (input) => `SELECT * FROM ${viewOf(input)}`,
      nullLike: (id) =>
        `(NULL::${viewOf(operators.find(({ columns }) => columns.includes(id)) ?? operator)}).${id}`,
    });
    return `CREATE VIEW ${viewOf(operator)} AS ${query}`;
  });
  return rolledBack(tx, async (probe) => {
    await probe.execute(sql.raw(statements.join(";\n")));
    const columns = await describeColumns(probe, operators.map(viewOf));
    // A column keeps the type that it had where it was made.
    return new Map(columns.toReversed().map(({ name, ...type }) => [name, type]));
  });
}
