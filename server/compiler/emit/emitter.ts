import type { ColumnType } from "../facts";
import type { ColumnId, Operator } from "../operators";
import type { Types } from "../probe/probe-types";
import { required } from "../syntax/tree";
import { asSummed, condense } from "./condense";
import { type Field, names, typedNull, WEIGHT } from "./fields";
import { joinDelta } from "./join";
import { layOut, type StoredChain } from "./layout";
import { type Maintenance, maintenanceOf } from "./maintenance";
import { type Batch, Program, rowsOf } from "./program";
import { type Inputs, list, renderLinear, renderOperator } from "./render";
import { summedColumns } from "./summed-columns";
import { thresholdDelta } from "./threshold";

/**
 * An operator's change since the last refresh: its columns and a weight `w`. A row with a negative
 * weight existed then, and one with a positive weight exists now, so any expression may run on them.
 */
export interface Delta {
  query: string;
  /** No two rows are identical. */
  isCondensed: boolean;
  /** Set if `query` only reads this batch. */
  batch?: Batch;
}

/** Gives every operator of a plan its rows() and its delta(). */
export class Emitter implements Inputs {
  readonly program = new Program();
  /** By the operator whose rows each store holds, inputs first. */
  readonly stores = new Map<Operator, Maintenance>();
  readonly chains: Map<Operator, StoredChain>;
  private readonly deltas = new Map<Operator, Delta>();
  private readonly summed: Set<ColumnId>;

  constructor(
    readonly root: Operator,
    private readonly types: Types,
    prefix: string,
    resultTypes: ColumnType[],
  ) {
    this.summed = summedColumns(root);
    this.chains = layOut(root);
    for (const [top, chain] of this.chains) {
      const table = `tidemark.${prefix}_${top === root ? "result" : `store${this.stores.size + 1}`}`;
      this.stores.set(top, maintenanceOf(this, chain, table, top === root ? resultTypes : undefined));
    }
  }

  field(name: ColumnId): Field {
    return { ...required(this.types.get(name)), name };
  }

  fields(ids: ColumnId[]): Field[] {
    return ids.map((id) => this.field(id));
  }

  /** As fields(), in a delta. */
  deltaFields(ids: ColumnId[]): Field[] {
    return this.fields(ids).map((field) => (this.summed.has(field.name) ? asSummed(field) : field));
  }

  nullLike(id: ColumnId): string {
    return typedNull(this.field(id));
  }

  /** An operator's present rows. Every store beneath it has been written by the time a step reads this. */
  rows(operator: Operator): string {
    const store = this.stores.get(operator)?.store;
    if (!store) return renderOperator(operator, this);
    return `SELECT ${list(operator.columns)} FROM ${store.table} WHERE shown`;
  }

  /** Adds to the program whatever steps the delta needs, once however often it is asked for. */
  delta(operator: Operator): Delta {
    const delta = this.deltas.get(operator) ?? this.computeDelta(operator);
    this.deltas.set(operator, delta);
    return delta;
  }

  /** The delta of some of an operator's columns, in which no two rows are identical. */
  condensedDelta(operator: Operator, columns = operator.columns): string {
    const { query, isCondensed } = this.delta(operator);
    return isCondensed && columns.length === operator.columns.length
      ? query
      : condense(this.deltaFields(columns), query);
  }

  deltaBatch(operator: Operator): Batch {
    const delta = this.delta(operator);
    delta.batch ??= this.program.compute([...this.deltaFields(operator.columns), WEIGHT], delta.query);
    delta.query = rowsOf(delta.batch);
    return delta.batch;
  }

  /** Brings a store up to date, and returns the changes that did it. */
  maintain(operator: Operator): Batch {
    const { store, changes } = required(this.stores.get(operator));
    const batch = changes();
    this.program.write(store, batch);
    return batch;
  }

  private computeDelta(operator: Operator): Delta {
    const fields = this.deltaFields(operator.columns);
    if (this.stores.has(operator)) {
      const weighted = `SELECT ${list(names(fields), "CASE WHEN action IN ('insert', 'update') THEN 1 ELSE -1 END AS w")}
        FROM (${rowsOf(this.maintain(operator))}) c WHERE shown`;
      return batchDelta(this.program.compute([...fields, WEIGHT], condense(fields, weighted)), true);
    }
    switch (operator.kind) {
      case "scan":
        return batchDelta(this.program.read(operator, [...fields, WEIGHT]), true);
      case "join":
        return joinDelta(this, operator);
      case "threshold":
        return thresholdDelta(this, operator);
      case "project":
      case "expand":
      case "union": {
        const inputs: Inputs = {
          rows: (input) => this.delta(input).query,
          nullLike: (id) => this.nullLike(id),
        };
        return { query: renderLinear(operator, inputs, ["w"]), isCondensed: false };
      }
      default:
        return { query: "SELECT 0::int8 AS w WHERE false", isCondensed: true };
    }
  }
}

export function batchDelta(batch: Batch, isCondensed: boolean): Delta {
  return { query: rowsOf(batch), isCondensed, batch };
}
