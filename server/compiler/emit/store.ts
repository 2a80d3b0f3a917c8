import type { ColumnType } from "../facts";
import type { ColumnId, Project } from "../operators";
import { asColumn } from "../syntax/columns";
import { printExpression } from "../syntax/text";
import { type Field, groupByImage, type Identity, names, ownField } from "./fields";
import { conjunction, list, unionAll } from "./render";

export interface StoredField extends Field {
  /** The table's column, and its type where that is not the field's own. */
  column: string;
  storedAs?: ColumnType;
}

/** A table that holds an operator's rows. Those with `shown` false are state that its readers do not see. */
export interface Store {
  table: string;
  fields: StoredField[];
}

export const HASH: Field = ownField("hash", "int8");
export const SHOWN: Field = ownField("shown", "bool");

/**
 * A change to a store is one of its rows with an `action`: insert it, update or delete the row at `tid`,
 * or `replaced`, which only reports what an updated row held before.
 */
export function changeFields(store: Store, types: "type" | "declaredType" = "type"): Field[] {
  const columns = store.fields.map(({ column, storedAs, ...field }) => ({
    ...field,
    ...(storedAs && { ...storedAs, type: storedAs[types] }),
    name: column,
  }));
  return [ownField("action", "text"), ownField("tid", "tid"), ...columns];
}

/** Turns rows that have `action`, `tid` and the store's fields into changes. */
export function asChanges(store: Store, rows: string): string {
  return `SELECT action, tid, ${list(store.fields.map(({ name, column }) => `${name} AS ${column}`))} FROM (${rows}) changed`;
}

export const isDomain = ({ storedAs }: StoredField): boolean => storedAs?.type !== storedAs?.declaredType;

export const showsDomain = (store: Store): boolean => store.fields.some(isDomain);

/** Gives changes their domains. That comes last, as a domain cannot be altered while a function takes rows of it. */
export function asDeclared(store: Store, changes: string): string {
  const values = store.fields.map((field) => {
    const { column, storedAs } = field;
    if (!isDomain(field)) return column;
    // An outer join can make a NOT NULL domain NULL. Taking that NULL from a subquery skips the domain's check.
    return `CASE WHEN num_nulls(${column}) = 1 THEN (SELECT ${column} FROM ${store.table} WHERE false)
      ELSE ${column}::${storedAs?.declaredType} END AS ${column}`;
  });
  return `SELECT action, tid, ${list(values)} FROM (${changes}) changed`;
}

export function storedRows(store: Store): string {
  return `SELECT ctid AS tid, ${list(store.fields.map(({ name, column }) => `${column} AS ${name}`))} FROM ${store.table}`;
}

/** The stored rows that match the row `alias`. The fence keeps this one index search for each such row. */
export function matching(store: Store, identity: Identity, alias: string): string {
  return `SELECT * FROM (${storedRows(store)}) s WHERE s.hash = ${identity.hash(alias)} AND ${identity.same("s", alias)} OFFSET 0`;
}

/** The deletes and inserts that turn some of a store's rows into others, leaving identical ones alone. */
export function difference(store: Store, stored: string, wanted: string): string {
  const columns = list(names(store.fields));
  const weighted = unionAll([
    `SELECT ${columns}, tid, -1 AS w FROM (${stored}) old`,
    `SELECT ${columns}, NULL::tid, 1 FROM (${wanted}) new`,
  ]);
  const net = groupByImage(
    store.fields,
    ["sum(w) AS w", "array_agg(tid) FILTER (WHERE w < 0) AS tids"],
    weighted,
  );
  return asChanges(
    store,
    `SELECT CASE WHEN w < 0 THEN 'delete' ELSE 'insert' END AS action, tids[copy] AS tid, ${columns}
     FROM (SELECT *, generate_series(1, abs(w)) AS copy FROM (${net}) net WHERE w <> 0) copies`,
  );
}

/**
 * Computes projections inside a store. A filter clears `shown` instead of dropping the row, and nothing
 * is computed for a row that is not shown. Of the `kept` outputs, such a row has those that are plain columns.
 */
export function projected(
  rows: string,
  projections: Project[],
  carried: string[],
  startsHidden: boolean,
  kept: ColumnId[],
): string {
  let query = rows;
  let mayBeHidden = startsHidden;
  for (const { filter, outputs, columns, input } of projections) {
    if (filter.length > 0) {
      const shown = `CASE WHEN shown THEN (${conjunction(filter)}) IS TRUE ELSE false END AS shown`;
      query = `SELECT ${list(carried, input.columns, shown)} FROM (${query}) i`;
      mayBeHidden = true;
    }
    const values = outputs.map(({ id, value }) =>
      mayBeHidden && !(kept.includes(id) && asColumn(value))
        ? `CASE WHEN shown THEN ${printExpression(value)} END AS ${id}`
        : `${printExpression(value)} AS ${id}`,
    );
    const passed = columns.filter((id) => !outputs.some((output) => output.id === id));
    query = `SELECT ${list(carried, passed, values, "shown")} FROM (${query}) i`;
  }
  return query;
}
