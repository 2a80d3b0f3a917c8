import { quoteLiteral } from "../../database/quote";
import type { Batch } from "./program";

/** What steps record about themselves, as PL/pgSQL. */
export interface Notes {
  variables: string[];
  /** `explained` is SQL for the last arguments of note_statement(). */
  timed(statement: string, label: string, batch: Batch, explained?: string): string;
  condensed(logId: number, batch: Batch): string;
}

export const REFRESH_NOTES: Notes = {
  variables: [
    "started_at timestamptz;",
    "is_advanced boolean := current_setting('tidemark.stats_level') = 'advanced';",
  ],
  timed: (statement, label, batch, explained = "NULL") => `started_at := clock_timestamp();
  ${statement}
  IF is_advanced THEN
    PERFORM tidemark.note_statement(${quoteLiteral(label)}, started_at, cardinality(${batch.name}), ${explained});
  END IF;`,
  condensed: (logId, batch) => `PERFORM tidemark.note_condensed(${logId}, cardinality(${batch.name}));`,
};

export const NO_NOTES: Notes = { variables: [], timed: (statement) => statement, condensed: () => "" };
