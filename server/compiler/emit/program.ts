import type { Scan } from "../operators";
import type { Field } from "./fields";
import type { Store } from "./store";

/**
 * Rows that one step of a fast refresh computes and later steps read. They travel as an array, so each
 * step is planned knowing exactly how many there are, and is skipped when there are none.
 */
export interface Batch {
  name: string;
  fields: Field[];
}

export type Step =
  | { kind: "read"; batch: Batch; inputs: []; scan: Scan }
  /** Runs if any input has rows, or `always`. If one of `needsAll` is empty, the first input stands. */
  | { kind: "compute"; batch: Batch; inputs: Batch[]; query: string; needsAll: Batch[]; always: boolean }
  | { kind: "write"; inputs: [Batch]; store: Store };

/** SQL cannot contain NUL, so a batch's name between two of them is never part of a user's text. */
const MENTION = /\0(\w+)\0/g;

export function arrayOf(batch: Batch): string {
  return `\0${batch.name}\0`;
}

export function rowsOf(batch: Batch): string {
  return `SELECT * FROM unnest(${arrayOf(batch)})`;
}

/** The test is a constant by the time the step is planned, and behind the fence a false one saves planning too. */
export function whenAny(batches: Batch[], query: string): string {
  const tests = batches.map((batch) => `cardinality(${arrayOf(batch)}) > 0`);
  return `SELECT * FROM (SELECT * FROM (${query}) term OFFSET 0) term WHERE ${tests.join(" AND ")}`;
}

/** The steps of a fast refresh, in order. */
export class Program {
  readonly steps: Step[] = [];
  private readonly batches = new Map<string, Batch>();

  read(scan: Scan, fields: Field[]): Batch {
    const batch = this.newBatch(fields);
    this.steps.push({ kind: "read", batch, inputs: [], scan });
    return batch;
  }

  /** `query` must return the fields by name. */
  compute(fields: Field[], query: string, { needsAll = [] as Batch[], always = false } = {}): Batch {
    const mentioned = new Set([...query.matchAll(MENTION)].map(([, name]) => name ?? ""));
    const inputs = [...mentioned].flatMap((name) => this.batches.get(name) ?? []);
    const batch = this.newBatch(fields);
    this.steps.push({
      kind: "compute",
      batch,
      inputs,
      query: query.replace(MENTION, "$1"),
      needsAll,
      always,
    });
    return batch;
  }

  write(store: Store, changes: Batch): void {
    this.steps.push({ kind: "write", inputs: [changes], store });
  }

  private newBatch(fields: Field[]): Batch {
    const batch = { name: `batch${this.batches.size + 1}`, fields };
    this.batches.set(batch.name, batch);
    return batch;
  }
}
