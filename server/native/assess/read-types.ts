import { sql } from "drizzle-orm";
import { renderOperator } from "../../compiler/emit/render";
import { type ColumnId, inputsFirst, type Operator } from "../../compiler/operators";
import { describeAttributes } from "../../compiler/probe/describe-columns";
import type { Types } from "../../compiler/probe/probe-types";
import { Unsupported } from "../../compiler/unsupported";
import { type Executor, queryRow } from "../../database/connect";
import { quoteIdentifier } from "../../database/quote";

/**
 * The probe's types, less modifiers and collations, without making a view. Each operator's SQL is joined on
 * false over typed NULLs, so it reads no table and needs no right to.
 */
export async function readTypes(tx: Executor, root: Operator): Promise<Types> {
  const found = new Map<ColumnId, string>();
  const nullLike = (id: ColumnId): string => `NULL::${found.get(id)}`;
  const rows = ({ columns }: Operator): string =>
    `SELECT ${columns.map((id) => `${nullLike(id)} AS ${id}`)} OFFSET 0`;
  for (const operator of inputsFirst(root)) {
    const made = operator.columns.filter((id) => !found.has(id));
    const query =
      operator.kind === "scan"
        ? `SELECT ${made.map((id) => `(NULL::${operator.table.sqlName}).${quoteIdentifier(operator.names[id] ?? "")} AS ${id}`)}`
        : // The one aggregate of Tidemark's that a plan may call returns its argument's type.
          renderOperator(operator, { rows, nullLike }).replace(/tidemark\.any_value\((\w+)\)/g, (_, id) =>
            nullLike(id),
          );
    const { types } = await queryRow<{ types: string[] }>(
      tx,
      sql.raw(`SELECT to_json(ARRAY[${made.map((id) => `format_type(pg_typeof(${id}), -1)`)}]::text[]) AS types
               FROM (SELECT) one LEFT JOIN (${query}) operator ON false`),
    );
    if (types.some((type) => /^record(\[\])?$/.test(type)))
      throw new Unsupported("a step of it returns an anonymous record, which cannot be stored");
    for (const [place, id] of made.entries()) found.set(id, types[place] ?? "");
  }
  const described = await describeAttributes(
    tx,
    sql`SELECT 1 AS n, 1 AS attnum, key AS attname, value::regtype::oid AS atttypid, -1 AS atttypmod, 0::oid AS attcollation
        FROM json_each_text(${JSON.stringify(Object.fromEntries(found))}::json)`,
  );
  return new Map(described.map(({ name, ...type }) => [name, type]));
}
