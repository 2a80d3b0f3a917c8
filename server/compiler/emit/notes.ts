import { quoteLiteral } from "../../database/quote";
import type { Batch } from "./program";

/** What steps record about themselves, as PL/pgSQL. */
export interface Notes {
  variables: string[];
  /** `explained` is SQL for the last arguments of note_statement(). */
  timed(statement: string, label: string, batch: Batch, explained?: string): string;
  /** Follows a step that has read a log into `batch`. */
  read(logId: number, batch: Batch): string;
  /** Fills a batch from a query that may multiply rows. */
  bounded(batch: Batch, query: string): string;
}

export const fill = (batch: Batch, query: string): string => `${batch.name} := ARRAY(${query});`;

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
  read: (logId, batch) =>
    `PERFORM tidemark.finish_reading(${logId}, since, log_rows, inserts, net_rows, is_doubtful, cardinality(${batch.name}));`,
  bounded: (batch, query) => `${fill(batch, `${query} LIMIT most_rows`)}
  IF cardinality(${batch.name}) > 1000 THEN PERFORM tidemark.weigh_changes(cardinality(${batch.name}), most_rows); END IF;`,
};

export const NO_NOTES: Notes = {
  variables: [],
  timed: (statement) => statement,
  read: () => "",
  bounded: fill,
};
