import { quoteLiteral } from "../../database/quote";
import type { Batch } from "./program";

/** What `noted` needs declared. */
export const NOTE_VARIABLES = [
  "started_at timestamptz;",
  "is_advanced boolean := current_setting('tidemark.stats_level') = 'advanced';",
];

/** Times a statement for level ADVANCED. `explained` is SQL for the last arguments of note_statement(). */
export function noted(statement: string, label: string, batch: Batch, explained = "NULL"): string {
  return `started_at := clock_timestamp();
  ${statement}
  IF is_advanced THEN
    PERFORM tidemark.note_statement(${quoteLiteral(label)}, started_at, cardinality(${batch.name}), ${explained});
  END IF;`;
}
