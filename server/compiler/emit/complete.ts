import { quoteLiteral } from "../../database/quote";
import type { ColumnType } from "../facts";
import { atOneSnapshot, columnDefinitions, settingClauses, type Target } from "./definitions";
import type { Emitter } from "./emitter";
import { names } from "./fields";
import { storeIndexes } from "./lookups";
import { list, unionAll } from "./render";
import { asChanges, asDeclared, changeFields, difference, SHOWN, type Store, storedRows } from "./store";

interface Filling {
  store: Store;
  rows: string;
  indexes: string[];
}

/**
 * Makes each store in turn hold the given rows. The difference is computed in a function, so that it is
 * planned only once the stores beneath it are full, and may use parallel workers.
 */
function completeRefresh(target: Target, name: "rebuild" | "refill", fillings: Filling[]): string[] {
  const objects: string[] = [];
  const actions = fillings.flatMap(({ store, rows, indexes }, index) => {
    const changes = `tidemark.${target.prefix}_${name}${index + 1}`;
    const isEmpty = `NOT EXISTS (SELECT FROM ${store.table})`;
    const inserts = asChanges(
      store,
      `SELECT *, 'insert'::text AS action, NULL::tid AS tid FROM (${rows}) new`,
    );
    const query = unionAll([
      `SELECT * FROM (${inserts}) c WHERE ${isEmpty}`,
      `SELECT * FROM (${difference(store, storedRows(store), rows)} OFFSET 0) c WHERE NOT (${isEmpty})`,
    ]);
    objects.push(
      `CREATE TYPE ${changes}_row AS (${list(columnDefinitions(changeFields(store, "declaredType")))})`,
      `CREATE FUNCTION ${changes}() RETURNS SETOF ${changes}_row LANGUAGE sql STABLE ${settingClauses(target)}
       BEGIN ATOMIC ${asDeclared(store, query)}; END`,
    );
    const columns = list(store.fields.map(({ column }) => column));
    return [
      // Counting the deleted rows makes them go first, as a unique index needs.
      `WITH changes AS MATERIALIZED (SELECT * FROM ${changes}()),
         deleted AS (DELETE FROM ${store.table} WHERE ctid = ANY (ARRAY(SELECT tid FROM changes WHERE action = 'delete')) RETURNING 1)
       INSERT INTO ${store.table} (${columns}) SELECT ${columns} FROM changes
       WHERE action = 'insert' AND (SELECT count(*) FROM deleted) >= 0`,
      `SELECT tidemark.settle_store(${quoteLiteral(store.table)}, ARRAY[${list(indexes.map(quoteLiteral))}]::text[])`,
    ];
  });
  const begin = `SELECT tidemark.begin_complete(${target.viewId}, ${name === "rebuild"})`;
  return [...objects, ...atOneSnapshot(target, `tidemark.${target.prefix}_${name}`, "", [begin, ...actions])];
}

/** The result as a view without a fast plan has it: the query's columns and no state. */
export function bareResult({ prefix }: Target, types: ColumnType[]): Store {
  const outputs = types.map((type, index) => ({
    ...type,
    name: `o${index + 1}`,
    column: `o${index + 1}`,
    storedAs: type,
  }));
  return { table: `tidemark.${prefix}_result`, fields: [...outputs, { ...SHOWN, column: "shown" }] };
}

/** A complete refresh from the definition alone, which every view has. */
export function refillObjects(target: Target, source: string, types: ColumnType[]): string[] {
  const store = bareResult(target, types);
  const rows = `SELECT *, true AS shown FROM ${source} q (${list(names(store.fields).slice(0, -1))})`;
  // These values have their declared types already, and a cast would check a domain again.
  const fields = store.fields.map(({ storedAs, ...field }) => ({ ...field, type: field.declaredType }));
  return completeRefresh(target, "refill", [{ store: { ...store, fields }, rows, indexes: [] }]);
}

/** A complete refresh through the plan, which fills its stores and the result's state too. */
export function rebuildObjects(target: Target, emitter: Emitter): string[] {
  const fillings = [...emitter.stores].map(([operator, { store, allRows }]) => ({
    store,
    rows: allRows(),
    indexes: storeIndexes(emitter, operator),
  }));
  return completeRefresh(target, "rebuild", fillings);
}
