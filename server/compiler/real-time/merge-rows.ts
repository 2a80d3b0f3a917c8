import { condense } from "../emit/condense";
import { columnDefinitions } from "../emit/definitions";
import type { Emitter } from "../emit/emitter";
import { type Field, names } from "../emit/fields";
import { list, unionAll } from "../emit/render";
import type { Store } from "../emit/store";
import { originOf } from "../lineage";
import type { Materialize, Operator, Scan } from "../operators";
import type { Merge, Removals } from "./merge";

/** The columns that the view shows as a log has them: each as logged, with its name in the store. */
function sharedColumns(
  emitter: Emitter,
  input: Operator,
  scan: Scan,
  outputs: Store["fields"],
): Map<string, string> {
  return new Map(
    outputs.flatMap((output) => {
      const origin = originOf(input, output.name, (each) => emitter.stores.has(each));
      const logged = origin?.holder === scan ? emitter.field(origin.column) : undefined;
      const isSame =
        logged?.equalMeansIdentical &&
        logged.isHashable &&
        logged.type === output.type &&
        logged.collate === output.collate;
      return isSame ? [[logged.name, output.column]] : [];
    }),
  );
}

/** Marks rows by their table's key if the view shows it, and otherwise by a record of all that it shows. */
function removals(
  emitter: Emitter,
  scan: Scan,
  log: string,
  shared: Map<string, string>,
  type: string,
): Removals {
  const [key, ...moreKeys] = scan.table.primaryKey;
  const keyed = [...shared].find(([logged]) => moreKeys.length === 0 && scan.names[logged] === key);
  const fields: Field[] = emitter.fields([...shared.keys()]);
  // Only a named record can be hashed. COALESCE keeps it one value, where a bare ROW is compared field by field.
  const record = (columns: Iterable<string>): string => `coalesce(ROW(${list([...columns])})::${type})`;
  const [logged, stored] = keyed ?? [record(shared.keys()), record(shared.values())];
  return {
    log,
    objects: keyed ? [] : [`CREATE TYPE ${type} AS (${list(columnDefinitions(fields))})`],
    // Beneath IS NOT FALSE it is a hashed subplan, where a join could be planned as a nested loop.
    mayHit: (logRows) => `(${stored} IN (SELECT ${logged} FROM ${logRows} WHERE w < 0)) IS NOT FALSE`,
  };
}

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
  prefix: string,
): Merge {
  const outputs = store.fields.slice(0, columns.length);
  const removed = [...pending].map(([scan, log]) =>
    removals(
      emitter,
      scan,
      log,
      sharedColumns(emitter, input, scan, outputs),
      `tidemark.${prefix}_live_${log}_mark`,
    ),
  );
  const weighted = unionAll([
    `SELECT ${list(
      outputs.map(({ name, column }) => `${column} AS ${name}`),
      "1::int8 AS w",
    )} FROM ${store.table}
     WHERE shown AND (${removed.map(({ log, mayHit }) => mayHit(log)).join(" OR ")})`,
    `SELECT ${list(
      outputs.map(({ name, type }) => `${name}::${type}`),
      "w",
    )} FROM (${delta}) d`,
  ]);
  return {
    // The planner would take generate_series() to make a thousand copies.
    query: `SELECT ${list(names(outputs))} FROM (${condense(outputs, weighted)}) net, unnest(array_fill(0, ARRAY[w::int])) copies`,
    mostRemoved: null,
    removals: removed,
  };
}
