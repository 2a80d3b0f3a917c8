import type { ColumnType } from "../facts";
import { groupBy, list } from "./render";

/** A typed column of generated SQL. */
export interface Field extends ColumnType {
  name: string;
  /** In a delta, for a column of which only the total matters: the built-in type that it has in its table. */
  summedFrom?: string | null;
}

/** A column of Tidemark's own, of a built-in type. */
export function ownField(name: string, type: string): Field {
  const isExact = ["int8", "int4", "bool", "text"].includes(type);
  return {
    name,
    type,
    declaredType: type,
    builtIn: type,
    collate: type === "text" ? 'COLLATE "C"' : "",
    hasModifier: false,
    isFixedLength: !["text", "numeric"].includes(type),
    equalMeansIdentical: isExact,
    isHashable: true,
    equals: "=",
  };
}

export const WEIGHT: Field = ownField("w", "int8");

export function names(fields: Field[], alias?: string): string[] {
  return fields.map(({ name }) => (alias ? `${alias}.${name}` : name));
}

export function typedNull({ type, collate }: ColumnType): string {
  return `NULL::${type} ${collate}`;
}

/** A value as its base type. Whether it arrives as a domain depends on whether it came through a log. */
export function plain(field: Field, alias?: string): string {
  const [reference] = names([field], alias);
  return field.type === field.declaredType ? `${reference}` : `${reference}::${field.type}`;
}

/** Types that can be grouped although equal values may differ, and so need their text compared as well. */
const GROUPABLE = ["numeric", "float4", "float8", "interval", "jsonb", "bpchar", "text", "varchar"];

/** Inside a row, XML is printed without its declaration. */
const AS_WRITTEN: Record<string, string> = { xml: "::text", _xml: "::text[]" };

/** Text that differs wherever the values do, for the fields that equality does not tell apart. */
export function inexactText(fields: Field[], alias?: string): string[] {
  const inexact = fields.filter((field) => !field.equalMeansIdentical);
  const printed = inexact.map((field) => `${names([field], alias)}${AS_WRITTEN[field.builtIn ?? ""] ?? ""}`);
  return inexact.length > 0 ? [`(ROW(${list(printed)})::text COLLATE "C")`] : [];
}

/** A row's image: expressions that are equal for two rows only if the rows are identical. */
export function image(fields: Field[], alias?: string): string[] {
  const exact = fields.filter((field) => field.equalMeansIdentical);
  return [...exact.map((field) => plain(field, alias)), ...inexactText(fields, alias)];
}

/** Groups identical rows, whatever their types. */
export function groupByImage(fields: Field[], aggregates: string[], from: string): string {
  const isGroupable = (field: Field): boolean =>
    field.equalMeansIdentical || GROUPABLE.includes(field.builtIn ?? "");
  const values = fields.map((field) =>
    isGroupable(field) ? field.name : `tidemark.any_value(i.${field.name}) AS ${field.name}`,
  );
  const keys = [...names(fields.filter(isGroupable), "i"), ...inexactText(fields, "i")];
  return `SELECT ${list(values, aggregates)} FROM (${from}) i ${groupBy(keys) || "HAVING count(*) > 0"}`;
}

/** How a store finds rows: by a hash in an index, since values may be NULL or too large for one. */
export interface Identity {
  hash(alias?: string): string;
  same(first: string, second: string): string;
}

function identity(hashed: (alias?: string) => string[], compared: (alias?: string) => string[]): Identity {
  return {
    hash: (alias) =>
      hashed().length > 0 ? `hash_record_extended(ROW(${list(hashed(alias))}), 0)` : "0::int8",
    // record_eq() uses each type's own equality and takes NULLs as equal.
    same: (first, second) =>
      compared().length > 0
        ? `record_eq(ROW(${list(compared(first))}), ROW(${list(compared(second))}))`
        : "true",
  };
}

export function byImage(fields: Field[]): Identity {
  const values = (alias?: string): string[] => image(fields, alias);
  return identity(values, values);
}

/** These have no hash function, but equal values print the same. */
const HASHED_AS_TEXT = ["money", "bit", "varbit", "tsvector"];

/** As GROUP BY compares them. */
export function byEquality(fields: Field[]): Identity {
  const hashed = (alias?: string): string[] =>
    fields.flatMap((field) => {
      if (field.isHashable) return plain(field, alias);
      return HASHED_AS_TEXT.includes(field.builtIn ?? "") ? `${plain(field, alias)}::text` : [];
    });
  return identity(hashed, (alias) => fields.map((field) => plain(field, alias)));
}
