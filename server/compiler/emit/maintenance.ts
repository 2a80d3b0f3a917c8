import type { ColumnType } from "../facts";
import { aggregateRule } from "./aggregate";
import { applyRule } from "./apply";
import type { Emitter } from "./emitter";
import type { Field, Identity } from "./fields";
import type { StoredChain } from "./layout";
import { materializeRule } from "./materialize";
import { partitionRule } from "./partition";
import { type Batch, rowsOf } from "./program";
import { list } from "./render";
import {
  asDeclared,
  changeFields,
  HASH,
  isDomain,
  projected,
  SHOWN,
  type Store,
  type StoredField,
  showsDomain,
} from "./store";

/** How one kind of stored operator computes its rows, all at once and change by change. */
export interface Rule {
  /** What it stores beside its output. */
  hidden: Field[];
  /** How it finds stored rows, from the hidden fields or the output. */
  identity: Identity;
  /** Whether its own rows can have `shown` false. */
  hidesRows?: boolean;
  /** All its rows: hidden fields, the operator's columns and `shown`. */
  allRows(): string;
  /** Adds the steps that compute the store's changes. `finish` turns rows like allRows' into the store's. */
  changes(store: Store, finish: Finish): Batch;
}

export type Finish = (rows: string, carried?: string[]) => string;

export interface Maintenance {
  store: Store;
  /** Everything that the store should hold. */
  allRows(): string;
  changes(): Batch;
}

function ruleFor(emitter: Emitter, { core, top }: StoredChain): Rule {
  switch (core.kind) {
    case "aggregate":
      return aggregateRule(emitter, core, top !== emitter.root);
    case "partition":
      return partitionRule(emitter, core);
    case "apply":
      return applyRule(emitter, core);
    case "materialize":
      return materializeRule(emitter, core);
  }
}

/** `resultTypes` is given for the root, whose output goes in the columns that users read: o1, o2… */
export function maintenanceOf(
  emitter: Emitter,
  chain: StoredChain,
  table: string,
  resultTypes?: ColumnType[],
): Maintenance {
  const rule = ruleFor(emitter, chain);
  const outputs = emitter
    .fields(chain.top.columns)
    .map(
      (field, index): StoredField =>
        resultTypes
          ? { ...field, column: `o${index + 1}`, storedAs: resultTypes[index] }
          : { ...field, column: field.name },
    );
  const others = [SHOWN, HASH, ...rule.hidden].filter(({ name }) => !chain.top.columns.includes(name));
  const store: Store = {
    table,
    fields: [...outputs, ...others.map((field) => ({ ...field, column: field.name }))],
  };

  // A NULL in a hidden row would keep a domain from becoming NOT NULL.
  const domains = store.fields.filter(isDomain).map(({ name }) => name);
  const finish: Finish = (rows, carried = []) => {
    const hidden = rule.hidden.map(({ name }) => name);
    const finished = projected(
      rows,
      chain.projections,
      [...hidden, ...carried],
      rule.hidesRows ?? false,
      domains,
    );
    const columns = list(chain.top.columns, hidden, carried, "shown", `${rule.identity.hash()} AS hash`);
    // A partition is recomputed from its input alone, so it has no use for rows that nobody sees.
    return `SELECT ${columns} FROM (${finished}) finished${chain.core.kind === "partition" ? " WHERE shown" : ""}`;
  };
  const changes = (): Batch => {
    const batch = rule.changes(store, finish);
    if (!showsDomain(store)) return batch;
    return emitter.program.compute(changeFields(store, "declaredType"), asDeclared(store, rowsOf(batch)));
  };
  return { store, allRows: () => finish(rule.allRows()), changes };
}
