import {
  cap,
  count,
  duration,
  milliseconds,
  moment,
  oneOf,
  ratio,
  size,
  type ValueKind,
} from "./typed-values";

export interface PolicyField {
  column: string;
  kind: ValueKind;
  meaning: string;
  /** What it means to have no value. */
  unset?: string;
}

const batchRows = {
  kind: count("a whole number of rows, at least 1"),
  meaning: "the most rows that a step deletes",
};
const sizeTarget = { kind: size, meaning: "the size that is cut into 10 to 100 stones" };

/** One log's settings, which are columns of tidemark.log_policies. */
export const LOG_FIELDS = {
  purge: {
    column: "purge_when",
    kind: oneOf("schedule", "refresh", "size", "manual"),
    meaning: "when the background purges: on a schedule, after each refresh, past a size, or never (manual)",
  },
  every: {
    column: "purge_every",
    kind: duration("a duration from 1 min to 3650 days, not in months or years"),
    meaning: "the time between scheduled purges",
    unset: "every round",
  },
  from: { column: "purge_from", kind: moment, meaning: "when the schedule starts", unset: "midnight UTC" },
  above: { column: "purge_above", kind: size, meaning: "the size past which a log is purged by size" },
  minRetention: {
    column: "min_retention",
    kind: duration("a duration from 0 to 3650 days, such as 30 min or 2 days"),
    meaning: "how long rows stay in the log even when every view has read them",
  },
  batchRows: { column: "batch_rows", ...batchRows },
  pause: {
    column: "pause_ms",
    kind: milliseconds("0 to 60s, such as 250ms"),
    meaning: "the pause between steps",
  },
  reclaim: {
    column: "reclaim",
    kind: oneOf("truncate", "delete"),
    meaning: "truncate consumed stones, or only delete, which takes no lock that could stall a standby",
  },
  sizeTarget: { column: "size_target", ...sizeTarget },
  cap: {
    column: "size_cap",
    kind: cap,
    meaning: "the size past which FORCE views that hold the log are released",
    unset: "by the table's size",
  },
} satisfies Record<string, PolicyField>;

/** Those of the whole database, which are columns of tidemark.settings. */
export const SYSTEM_FIELDS = {
  batchRows: { column: "purge_batch_rows", ...batchRows },
  pause: { ...LOG_FIELDS.pause, column: "purge_pause_ms", kind: milliseconds("a pause such as 250ms") },
  sizeTarget: { column: "log_size_target", ...sizeTarget },
  parallel: {
    column: "purge_parallel",
    kind: count("1 to 8"),
    meaning: "how many logs a round purges at once",
  },
  stepTimeout: {
    column: "purge_timeout_ms",
    kind: milliseconds("a duration such as 10s"),
    meaning: "how long a step may take before it is undone and the purge slows down",
  },
  maxReplicaLag: {
    column: "max_replica_lag",
    kind: size,
    meaning: "the WAL by which a replica may be behind before purges slow down",
  },
  capFloor: { column: "cap_floor", kind: size, meaning: "the least cap of a log that has none of its own" },
  capRatio: { column: "cap_ratio", kind: ratio, meaning: "such a log's cap, as a share of its table's size" },
  totalCap: {
    column: "total_cap",
    kind: cap,
    meaning: "the budget for all logs together",
    unset: "by the logs' caps",
  },
} satisfies Record<string, PolicyField>;
