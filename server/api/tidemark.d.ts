// The package's public types. They import nothing, so an application needs no other package's types.

export type RefreshMethod = "fast" | "force" | "complete";

export interface CreateOptions {
  /** As spelled in SQL: `sales.daily`, `"Mixed Case"`. */
  name: string;
  query: string;
  /** By default force, which refreshes fast when it can and completely otherwise. */
  refresh?: RefreshMethod;
  /** Reading the view gives the current answer, whatever is pending. */
  realTime?: boolean;
  /** An interval such as "30s", or null for on demand. By default 5 minutes for a view that reads a log. */
  targetLag?: string | null;
  /** A schedule, in place of a target lag. */
  cron?: string;
  /** For `cron`. By default UTC. */
  timeZone?: string;
  /** For tables that have no log yet. */
  log?: "commit-scn" | "timestamp";
  /** Each a list of columns, such as "day, region". */
  indexes?: string[];
  uniqueIndexes?: string[];
  /** False leaves the view unreadable until its first refresh. */
  withData?: boolean;
  /** Go ahead although a FOR ALL TABLES publication will export Tidemark's tables. */
  allowPublication?: boolean;
}

export interface RefreshOptions {
  /** Overrides each view's own method. */
  method?: RefreshMethod;
  /** Also refresh the Tidemark views that they read. */
  nested?: boolean;
}

export interface Refresh {
  name: string;
  method: "fast" | "complete";
  /** Why it was complete. */
  reason: string | null;
  refreshScn: number;
  durationMs: number;
  /** Null for a complete refresh. */
  logRows: number | null;
  rowsAdded: number;
  rowsRemoved: number;
}

export interface Explanation {
  fast: boolean;
  /** Why not. */
  reasons: string[];
  /** The tables that have, or would gain, a log. */
  tables: string[];
  operators: { depth: number; operator: string; strategy: string; cost: string }[];
  /** SQL for the missing indexes that would make a fast refresh cheaper. */
  indexes: string[];
}

export interface ViewStatus {
  name: string;
  refreshMethod: string;
  realTime: boolean;
  state: string;
  stateReason: string | null;
  lastRefreshScn: number | null;
  /** In ISO 8601. */
  lastRefreshAt: string | null;
  lagSeconds: number | null;
  targetLagSeconds: number | null;
  pendingRows: number | null;
}

export interface LogStatus {
  tableName: string;
  rowCount: number;
  bytes: number;
  /** The watermark. */
  purgeScn: number | null;
  /** The view that keeps the watermark where it is. */
  heldBy: string | null;
}

/** A pool of connections. Each call commits by itself, and fails with a TidemarkError. */
export interface Tidemark {
  /** Creates or migrates the catalog. It does nothing if the catalog is current. */
  install(options?: { allowPublication?: boolean }): Promise<void>;
  create(
    options: CreateOptions,
  ): Promise<{ name: string; explanation: Explanation; refresh: Refresh | null }>;
  /** SQL that creates the view in any copy of this schema, and may be run twice. Nothing is changed here. */
  createSql(options: CreateOptions): Promise<string>;
  /** All or none, to one snapshot. Returns the refreshes in the order in which they were done. */
  refresh(views: string | string[], options?: RefreshOptions): Promise<Refresh[]>;
  /** `droppedLogs` names the tables whose logs were left without a reader. */
  drop(view: string): Promise<{ name: string; droppedLogs: string[] }>;
  explain(subject: { view: string } | { query: string }): Promise<Explanation>;
  status(): Promise<{ views: ViewStatus[]; logs: LogStatus[] }>;
  close(): Promise<void>;
}

export class TidemarkError extends Error {
  constructor(code: string, message: string, hint?: string);
  /** A SQLSTATE when PostgreSQL raised it, otherwise a word such as `unknown_view`. */
  readonly code: string;
  readonly hint?: string;
}

/** Without a URL, DATABASE_URL applies, then libpq's PG* variables. It connects at the first call. */
export function connect(url?: string): Tidemark;
