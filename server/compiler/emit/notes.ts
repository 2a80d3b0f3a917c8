import { quoteLiteral } from "../../database/quote";
import type { Batch } from "./program";

/** What steps record about themselves, as PL/pgSQL. */
export interface Notes {
  variables: string[];
  /** `explained` is SQL for the last arguments of note_statement(). */
  timed(statement: string, label: string, batch: Batch, explained?: string): string;
  /** Follows a step that has read a log into `batch`. */
  read(logId: number, batch: Batch): string;
  /** Follows a step that may have multiplied rows. */
  grew(batch: Batch): string;
}

export const refreshNotes = (viewId: number): Notes => ({
  variables: [
    "started_at timestamptz;",
    "is_advanced boolean := current_setting('tidemark.stats_level') = 'advanced';",
  ],
  timed: (statement, label, batch, explained = "NULL") => `started_at := clock_timestamp();
  ${statement}
  IF is_advanced THEN
    PERFORM tidemark.note_statement(${quoteLiteral(label)}, started_at, cardinality(${batch.name}), ${explained});
  END IF;`,
  read: (logId, batch) =>
    `PERFORM tidemark.finish_reading(${logId}, since, log_rows, inserts, net_rows, is_doubtful, cardinality(${batch.name}));`,
  grew: (batch) =>
    `IF cardinality(${batch.name}) > 1000 THEN PERFORM tidemark.weigh_batch(${viewId}, cardinality(${batch.name}), by_cost); END IF;`,
});

export const NO_NOTES: Notes = {
  variables: [],
  timed: (statement) => statement,
  read: () => "",
  grew: () => "",
};
