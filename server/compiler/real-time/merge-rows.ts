import { condense } from "../emit/condense";
import type { Emitter } from "../emit/emitter";
import { byEquality, names } from "../emit/fields";
import { list, unionAll } from "../emit/render";
import type { Store } from "../emit/store";
import { originOf } from "../lineage";
import type { Materialize, Scan } from "../operators";
import type { Merge } from "./merge";

/**
 * Counts the delta off against the stored rows. Only those that share some columns with a removed log row
 * can be gone, so the others are not grouped, and a read of the whole view stays a plain scan.
 */
export function mergeRows(
  emitter: Emitter,
  { input, columns }: Materialize,
  store: Store,
  delta: string,
  pending: Map<Scan, string>,
): Merge {
  const outputs = store.fields.slice(0, columns.length);
  const isMerged = (logRows: (scan: Scan) => string): string =>
    [...pending.keys()]
      .map((scan) => {
        const copies = outputs.flatMap((output) => {
          const origin = originOf(input, output.name, (each) => emitter.stores.has(each));
          const logged = origin?.holder === scan ? emitter.field(origin.column) : undefined;
          const isSame =
            logged?.equalMeansIdentical && logged.type === output.type && logged.collate === output.collate;
          return isSame ? { logged, stored: { ...logged, name: output.column } } : [];
        });
        // A view may show a column twice.
        const shared = [...new Map(copies.map((copy) => [copy.logged.name, copy])).values()];
        const [key, ...moreKeys] = scan.table.primaryKey;
        const keyed = moreKeys.length === 0 && shared.find(({ logged }) => scan.names[logged.name] === key);
        const mark = (side: "logged" | "stored"): string =>
          keyed ? keyed[side].name : byEquality(shared.map((each) => each[side])).hash();
        // Beneath IS NOT FALSE it is a hashed subplan, where a join could be planned as a nested loop.
        return `(${mark("stored")} IN (SELECT ${mark("logged")} FROM ${logRows(scan)} WHERE w < 0)) IS NOT FALSE`;
      })
      .join(" OR ");

  const weighted = unionAll([
    `SELECT ${list(
      outputs.map(({ name, column }) => `${column} AS ${name}`),
      "1::int8 AS w",
    )} FROM ${store.table}
     WHERE shown AND (${isMerged((scan) => `${pending.get(scan)}`)})`,
    `SELECT ${list(
      outputs.map(({ name, type }) => `${name}::${type}`),
      "w",
    )} FROM (${delta}) d`,
  ]);
  return {
    // The planner would take generate_series() to make a thousand copies.
    query: `SELECT ${list(names(outputs))} FROM (${condense(outputs, weighted)}) net, unnest(array_fill(0, ARRAY[w::int])) copies`,
    mostRemoved: null,
    isMerged,
  };
}
