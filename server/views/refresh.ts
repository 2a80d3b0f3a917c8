import { setTimeout } from "node:timers/promises";
import { type SQL, sql } from "drizzle-orm";
import { AbortError } from "p-retry";
import { type Database, type Executor, queryRow, queryRows } from "../database/connect";
import { inYieldingSavepoint, untilLetThrough, yielding } from "../database/give-way";
import { describeError, TidemarkError } from "../errors";
import { analyzeBeforeCommit } from "./analyze/analyze";
import { type FoundView, findView } from "./find";
import type { RefreshMethod } from "./install-plan";
import { repairView } from "./recompile";

export interface RefreshOptions {
  /** Overrides the view's own method. */
  method?: RefreshMethod;
  /** Refresh the Tidemark views that it reads first. */
  nested?: boolean;
}

export interface RefreshOutcome {
  name: string;
  method: "fast" | "complete";
  /** Why it was complete. */
  reason: string | null;
  refreshScn: number;
  durationMs: number;
  /** Null for a complete refresh, which reads no log. */
  logRows: number | null;
  rowsAdded: number;
  rowsRemoved: number;
}

export function callRefresh(
  db: Executor,
  { id, name }: FoundView,
  { method }: Pick<RefreshOptions, "method">,
): Promise<RefreshOutcome> {
  return queryRow(
    db,
    sql`SELECT ${name}::text AS name, method, reason, refresh_scn AS "refreshScn", duration_ms AS "durationMs",
          log_rows AS "logRows", rows_added AS "rowsAdded", rows_removed AS "rowsRemoved"
        FROM tidemark.refresh(tidemark.require_relation(${id}::int), ${method ?? null}::text)`,
  );
}

/** Refreshes a view inside its build's transaction. It repairs nothing, since a repair's locks would last as long. */
export function fillView(
  db: Database,
  tx: Executor,
  view: FoundView,
  method?: RefreshMethod,
): Promise<RefreshOutcome> {
  return inYieldingSavepoint(db, tx, (trial) => callRefresh(trial, view, { method }));
}

/** A failed refresh rolls back, so it can only be recorded from here. */
export async function recordFailure(
  db: Executor,
  id: number,
  startedAt: number,
  options: RefreshOptions,
  error: unknown,
): Promise<void> {
  const { code, message } = describeError(error);
  const elapsed = performance.now() - startedAt;
  await db.execute(sql`
    SELECT tidemark.record_failure(${id}::int, ${options.method ?? null}::text, ${code}::text, ${message}::text, ${elapsed}::float8)`);
}

const idsOf = (views: FoundView[]): SQL => sql`${`{${views.map(({ id }) => id)}}`}::int[]`;

async function upstreamFirst(db: Executor, names: string[], nested: boolean): Promise<FoundView[]> {
  const views: FoundView[] = [];
  for (const name of names) views.push(await findView(db, name));
  if (views.length === 1 && !nested) return views;
  return queryRows(
    db,
    sql`SELECT id, tidemark.view_name(id) AS name
        FROM unnest(tidemark.upstream_first(${idsOf(views)}, ${nested}::boolean)) AS id`,
  );
}

const RESERVING_PAUSE_MS = 200;

/** Waits until none of the views is being refreshed, while the scheduler starts on no more of them. */
async function reserve(db: Executor, views: FoundView[]): Promise<void> {
  const query = sql`SELECT tidemark.reserve_views(${idsOf(views)}) AS "hasAll"`;
  while (!(await queryRow<{ hasAll: boolean }>(db, query)).hasAll) await setTimeout(RESERVING_PAUSE_MS);
}

/** A repair has done its own retrying, and each try holds up writers. */
function abort(error: Error): never {
  throw new AbortError(error);
}

function blame({ name }: FoundView, error: unknown): TidemarkError {
  const { code, message, hint } = describeError(error);
  return new TidemarkError(code, `No view was refreshed, because ${name} failed: ${message}`, hint);
}

/** Refreshes views in one transaction and to one snapshot, each once, and returns them in the order done. */
export async function refreshViews(
  db: Database,
  names: string[],
  options: RefreshOptions = {},
): Promise<RefreshOutcome[]> {
  const startedAt = performance.now();
  let views: FoundView[] = [];
  let current: FoundView | undefined;
  const refreshAll = async (tx: Executor): Promise<RefreshOutcome[]> => {
    if (views.length > 1) await tx.execute(sql`SELECT tidemark.lock_views(${idsOf(views)})`);
    const outcomes: RefreshOutcome[] = [];
    for (current of views) outcomes.push(await callRefresh(tx, current, options));
    await analyzeBeforeCommit(tx);
    return outcomes;
  };
  const attempt = async (): Promise<RefreshOutcome[]> => {
    current = undefined;
    // Looked up each time, because a view that is replaced meanwhile gets a new id.
    views = await upstreamFirst(db, names, options.nested ?? false);
    for (current of views) await repairView(db, current.id).catch(abort);
    current = undefined;
    if (views.length > 1) await reserve(db, views);
    return db.transaction((tx) => yielding(db, tx, () => refreshAll(tx)), {
      isolationLevel: views.length > 1 ? "repeatable read" : "read committed",
    });
  };
  try {
    return await untilLetThrough(attempt);
  } catch (error) {
    if (!current) throw error;
    // The refresh's own error matters more than a failure to record it.
    await recordFailure(db, current.id, startedAt, options, error).catch(() => undefined);
    throw views.length > 1 ? blame(current, error) : error;
  }
}

export async function refreshView(
  db: Database,
  name: string,
  options: RefreshOptions = {},
): Promise<RefreshOutcome> {
  return (await refreshViews(db, [name], options)).at(-1) as RefreshOutcome;
}
