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
}

export interface StoneAnalysis {
  number: number;
  /** "closing" holds rows, takes no new writers, and is sealed by the next step. */
  state: "open" | "sealed" | "closing" | "spare";
  sealedAt: string | null;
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

export interface LogAnalysis {
  logId: number;
  table: string;
  /** False for an orphan, which is shown under the name that its table had. */
  tableExists: boolean;
  /** purge_scn: the lowest SCN among the readers that count, or the present when none does. */
  watermark: number;
  heldBy: string | null;
  /** Those that count come first, lowest SCN first. */
  readers: LogReader[];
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
