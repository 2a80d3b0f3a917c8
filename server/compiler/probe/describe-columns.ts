import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import type { ColumnType } from "../facts";

const IDENTICAL_WHEN_EQUAL = [
  ...["bool", "char", "name", "int2", "int4", "int8", "oid", "uuid", "bytea", "text", "varchar"],
  ...["date", "time", "timestamp", "timestamptz"],
];
/** The modifier fixes their scale or padding. */
const IDENTICAL_WITH_MODIFIER = ["numeric", "bpchar"];

interface Described extends Omit<ColumnType, "equalMeansIdentical" | "isHashable"> {
  name: string;
  isEnum: boolean;
  isDeterministic: boolean;
}

/** An array, range or row is hashable only if its parts are, which is simplest to find out by trying. */
async function canHash(tx: Executor, type: string): Promise<boolean> {
  try {
    await tx.transaction((trial) =>
      trial.execute(sql.raw(`SELECT hash_record_extended(ROW(NULL::${type}), 0)`)),
    );
    return true;
  } catch {
    return false;
  }
}

/** The columns of some views, view by view and in order. OFFSET 0 keeps the planner from scanning every column there is. */
export function describeColumns(tx: Executor, views: string[]): Promise<(ColumnType & { name: string })[]> {
  return describeAttributes(
    tx,
    sql`SELECT v.n, a.* FROM json_array_elements_text(${JSON.stringify(views)}::json) WITH ORDINALITY AS v (name, n),
        LATERAL (SELECT * FROM pg_attribute WHERE attrelid = v.name::regclass AND attnum > 0 AND NOT attisdropped OFFSET 0) a`,
  );
}

/** `attributes` selects rows like pg_attribute's, to be ordered by `n` and then by number. */
export async function describeAttributes(
  tx: Executor,
  attributes: SQL,
): Promise<(ColumnType & { name: string })[]> {
  const described = await queryRows<Described>(
    tx,
    sql`SELECT a.attname AS name, base.type, format_type(a.atttypid, a.atttypmod) AS "declaredType",
          coalesce('COLLATE ' || nullif(a.attcollation, 0)::regcollation::text, '') AS collate,
          CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname END AS "builtIn",
          base.type <> format_type(t.oid, -1) AS "hasModifier", t.typlen > 0 AS "isFixedLength",
          t.typtype = 'e' AS "isEnum", co.collisdeterministic IS NOT FALSE AS "isDeterministic",
          format('OPERATOR(%s.=)', coalesce((
            SELECT o.oprnamespace::regnamespace::text FROM pg_operator o
            WHERE o.oprname = '=' AND o.oprleft = t.oid AND o.oprright = t.oid
              AND EXISTS (SELECT FROM pg_amop WHERE amopopr = o.oid) LIMIT 1), 'pg_catalog')) AS equals
        FROM (${attributes}) a
        CROSS JOIN tidemark.base_type(a.atttypid, a.atttypmod) AS base (type)
        JOIN pg_type t ON t.oid = base.type::regtype
        LEFT JOIN pg_collation co ON co.oid = a.attcollation
        ORDER BY a.n, a.attnum`,
  );
  const hashable = new Map<string, boolean>();
  const columns: (ColumnType & { name: string })[] = [];
  for (const { isEnum, isDeterministic, ...column } of described) {
    const name = column.builtIn ?? "";
    const isExact =
      isEnum ||
      IDENTICAL_WHEN_EQUAL.includes(name) ||
      (column.hasModifier && IDENTICAL_WITH_MODIFIER.includes(name));
    const isHashable = isExact || (hashable.get(column.type) ?? (await canHash(tx, column.type)));
    hashable.set(column.type, isHashable);
    columns.push({ ...column, isHashable, equalMeansIdentical: isExact && isDeterministic });
  }
  return columns;
}
