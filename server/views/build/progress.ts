import { setInterval } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";

export type BuildProgress =
  /** Short tries for the tables' locks, which wait for open writes. */
  | { stage: "setting up" | "swapping" }
  | { stage: "running the query" | "storing rows" | "indexing"; inputRows: number; storedBytes: number }
  | { stage: "waiting for older snapshots"; sessions: number[] };

export type OnProgress = (progress: BuildProgress) => void;

const POLL_MS = 500;

export function readProgress(db: Executor, viewId: number): Promise<BuildProgress> {
  return queryRow(
    db,
    sql`SELECT CASE WHEN EXISTS (SELECT FROM pg_stat_progress_create_index JOIN tidemark.unfinished_builds() USING (pid)
                                 WHERE view_id = ${viewId}) THEN 'indexing'
                    WHEN bytes > 0 THEN 'storing rows' ELSE 'running the query' END AS stage, bytes AS "storedBytes",
               (SELECT coalesce(sum(greatest(c.reltuples, 0)), 0)::bigint FROM tidemark.view_inputs(${viewId}::int) i
                JOIN pg_class c ON c.oid = i.input) AS "inputRows"
        FROM (SELECT coalesce(sum(pg_relation_size(oid)), 0) AS bytes FROM pg_class
              WHERE relnamespace = 'tidemark'::regnamespace AND relkind = 'r' AND relname ~ ${`^v${viewId}_`}) AS stored`,
  );
}

/** Reports how a view's first refresh is going, from another session, for as long as `filling` takes. */
export async function reportingFill<Result>(
  db: Executor,
  viewId: number,
  onProgress: OnProgress | undefined,
  filling: Promise<Result>,
): Promise<Result> {
  if (!onProgress) return filling;
  const ended = new AbortController();
  const report = async (): Promise<void> => {
    for await (const _ of setInterval(POLL_MS, null, { signal: ended.signal })) {
      const progress = await readProgress(db, viewId);
      if (!ended.signal.aborted) onProgress(progress);
    }
  };
  // Progress is a courtesy: a look that fails must not fail the build.
  report().catch(() => undefined);
  return filling.finally(() => ended.abort());
}
