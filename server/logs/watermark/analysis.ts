export interface LogReader {
  viewId: number;
  name: string;
  refreshMethod: "fast" | "force" | "complete";
  /** Where it stands for the watermark: data_sync_scn if it is synced, else last_refresh_scn. */
  scn: number | null;
  lastRefreshAt: string | null;
  counts: boolean;
  /** A sentence saying with which SCN it counts, or why it does not. */
  reason: string;
  /** Whether this is the view that sets the watermark. */
  holds: boolean;
  /** The part of the log that it has yet to read; null if it does not count. */
  pendingBytes: number | null;
  /** What refreshing or releasing this view alone would let a purge remove. */
  freedBytes: number;
}

/** An open transaction that delays the return of the log's space. */
export interface LogBlocker {
  /** Null for a prepared transaction, which has `preparedAs` instead. */
  pid: number | null;
  preparedAs: string | null;
  role: string;
  application: string | null;
  /** Null when it is another role's, and Tidemark's role is not in pg_read_all_stats. */
  ageSeconds: number | null;
  /** It has written to a stone, has otherwise locked one, or has a snapshot from before a reader's refresh. */
  cause: "write" | "lock" | "snapshot";
  /** Of the stones that it has locked. */
  bytes: number;
}

/** Each completes "because it …". */
export const BLOCKER_CAUSES: Record<LogBlocker["cause"], string> = {
  write: "has written to a stone",
  lock: "has locked a stone",
  snapshot: "has an old snapshot",
};

export const blockerName = ({ pid, preparedAs }: LogBlocker): string =>
  pid?.toString() ?? `prepared as ${preparedAs}`;

export interface LogOutlook {
  bytes: number;
  /** Net of purges. Null with less than 30 seconds to go by. */
  bytesPerHour: number | null;
  /** The age of the oldest row; null for an empty log. */
  windowSeconds: number | null;
  /** Null if the log is exempt. */
  cap: number | null;
  capAlert: "near" | "over" | null;
  /** At the present rate. Null if the log is not growing or has no cap. */
  secondsToCap: number | null;
}

export interface StoneAnalysis {
  number: number;
  /** "closing" holds rows, takes no new writers, and is sealed by the next step. */
  state: "open" | "sealed" | "closing" | "spare";
  sealedAt: string | null;
  /** About the SCN at which it was sealed: its rows are of earlier transactions. */
  sealedScn: number | null;
  bytes: number;
  rowsToGo: number;
  rowsToStay: number;
  isEstimate: boolean;
}

export interface PurgeLedger {
  scn: number;
  date: string;
  durationMs: number;
  rows: number;
  traceId: string;
}

export interface LogAnalysis extends LogOutlook {
  logId: number;
  table: string;
  /** False for an orphan, which is shown under the name that its table had. */
  tableExists: boolean;
  /** purge_scn: the lowest SCN among the readers that count, or the present when none does. */
  watermark: number;
  currentScn: number;
  heldBy: string | null;
  /** Those that count come first, lowest SCN first. */
  readers: LogReader[];
  blockers: LogBlocker[];
  /** Whether the log's minimum retention stops a purge short of the watermark. */
  isRetained: boolean;
  rowsToGo: number;
  rowsToStay: number;
  /** A stone's bytes are split in proportion to its rows, and return to the disk when all of it has gone. */
  bytesToGo: number;
  bytesToStay: number;
  /** Whether any row count comes from a sample. */
  isEstimate: boolean;
  stones: StoneAnalysis[];
  lastPurge: PurgeLedger | null;
  /** Opaque. Given to startPurge, it keeps the purge within what this analysis shows. */
  ceiling: string;
}
