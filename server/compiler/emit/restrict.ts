import type { Node } from "libpg-query";
import type { Operator } from "../operators";
import { comparisonBetween } from "../syntax/columns";
import type { Emitter } from "./emitter";
import { byEquality, type Field, groupByImage, names, plain } from "./fields";
import { type Batch, rowsOf, whenAny } from "./program";
import { conjunction, list, unionAll } from "./render";

/**
 * An operator's present rows, restricted to the distinct keys in a batch.
 *
 * No index serves IS NOT DISTINCT FROM. So keys without NULLs are joined by equality, and the others by
 * their first column that is not NULL.
 */
export function rowsWithKeys(emitter: Emitter, operator: Operator, keys: Field[], touched: Batch): string {
  const rows = emitter.rows(operator);
  if (keys.length === 0) return whenAny([touched], rows);

  const subset = (test: string): Batch =>
    emitter.program.compute(
      keys,
      `SELECT ${list(names(keys))} FROM (${rowsOf(touched)}) t WHERE num_nulls(${list(names(keys))}) ${test}`,
    );
  const [whole, partial] = [subset("= 0"), subset("> 0")];
  const equal = (key: Field): string => `${plain(key, "i")} ${key.equals} t.${key.name}`;
  const joined = (batch: Batch, conditions: string[]): string =>
    `SELECT i.* FROM (${rows}) i JOIN (${rowsOf(batch)}) t ON ${conditions.join(" AND ")}`;

  const partialTerms = [...keys, undefined].slice(keys.length > 1 ? 0 : 1).map((firstKnown) => {
    const unknown = firstKnown ? keys.slice(0, keys.indexOf(firstKnown)) : keys;
    return joined(partial, [
      ...unknown.flatMap(({ name }) => [`i.${name} IS NULL`, `num_nulls(t.${name}) = 1`]),
      ...(firstKnown ? [equal(firstKnown)] : []),
      byEquality(keys).same("i", "t"),
    ]);
  });
  return unionAll([
    whenAny([whole], joined(whole, keys.map(equal))),
    whenAny([partial], unionAll(partialTerms)),
  ]);
}

/**
 * At least those of `rows` that meet a condition with some row of a batch, with `w` adding up to their copies.
 *
 * PostgreSQL lets a semi join's inner side drive an index search only if all its tests are equalities. So
 * others are left out; with no equality, rows are joined, and their copies found by dividing.
 */
export function rowsMatching(fields: Field[], rows: string, batch: Batch, condition: Node[]): string {
  const operatorOf = (conjunct: Node): string | undefined =>
    comparisonBetween(conjunct, names(fields), names(batch.fields))?.operator;
  const equalities = condition.filter((conjunct) => operatorOf(conjunct) === "=");
  if (equalities.length === 0 && condition.some((conjunct) => /^[<>]=?$/.test(operatorOf(conjunct) ?? ""))) {
    const pairs = `SELECT ${list(names(fields), "n")} FROM (${rows}) l
      JOIN (SELECT *, row_number() OVER () AS n FROM (${rowsOf(batch)}) r) r ON ${conjunction(condition)}`;
    return whenAny([batch], groupByImage(fields, ["count(*) / count(DISTINCT n) AS w"], pairs));
  }
  const test = conjunction(equalities.length > 0 ? equalities : condition);
  return whenAny(
    [batch],
    `SELECT ${list(names(fields), "1 AS w")} FROM (${rows}) l WHERE EXISTS (SELECT FROM (${rowsOf(batch)}) r WHERE ${test})`,
  );
}
