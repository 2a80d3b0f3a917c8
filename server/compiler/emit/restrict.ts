import type { Operator } from "../operators";
import type { Emitter } from "./emitter";
import { byEquality, type Field, names, plain } from "./fields";
import { type Batch, rowsOf, whenAny } from "./program";
import { list, unionAll } from "./render";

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
