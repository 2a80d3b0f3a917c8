import { columnDefinitions } from "./definitions";
import type { Emitter } from "./emitter";
import { list } from "./render";
import { changeFields, type Store } from "./store";

function storeColumns(store: Store): string[] {
  return columnDefinitions(changeFields(store, "declaredType").slice(2));
}

export function createTable(store: Store): string[] {
  return [
    `CREATE TABLE ${store.table} (${list(storeColumns(store))})`,
    `ALTER TABLE ${store.table} REPLICA IDENTITY FULL`,
  ];
}

/** The plan's own stores, and the state that it adds to the result, which exists already. */
export function storeObjects(emitter: Emitter): string[] {
  return [...emitter.stores].flatMap(([operator, { store }]) => {
    const state = store.fields.slice(operator.columns.length + 1);
    const columns = storeColumns({ ...store, fields: state }).map((column) => `ADD COLUMN ${column}`);
    const created =
      operator === emitter.root ? [`ALTER TABLE ${store.table} ${list(columns)}`] : createTable(store);
    // Groups are updated in place, and room on the page spares their indexes.
    const isUpdated = emitter.chains.get(operator)?.core.kind === "aggregate";
    return isUpdated ? [...created, `ALTER TABLE ${store.table} SET (fillfactor = 80)`] : created;
  });
}
