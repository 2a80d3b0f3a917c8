import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import type { Candidate } from "./candidates";

/** For each view that reads others, their ids. */
export type Upstream = Map<number, number[]>;

export async function readUpstream(db: Executor): Promise<Upstream> {
  const query = sql`SELECT view_id AS id, json_agg(upstream_id) AS reads FROM tidemark.view_edges() GROUP BY view_id`;
  const readers = await queryRows<{ id: number; reads: number[] }>(db, query);
  return new Map(readers.map(({ id, reads }) => [id, reads]));
}

/** The views beneath one, each with its greatest distance. A view that is missing, being paused, hides those beneath it. */
function beneath(top: Candidate, views: Map<number, Candidate>, upstream: Upstream): Map<Candidate, number> {
  const found = new Map<Candidate, number>();
  let level = new Set([top]);
  // Replacing a plain view can close a circle, so the depth is bounded.
  for (let depth = 1; level.size > 0 && depth <= upstream.size; depth++) {
    level = new Set(
      [...level].flatMap(({ id }) => (upstream.get(id) ?? []).flatMap((read) => views.get(read) ?? [])),
    );
    level.delete(top);
    for (const view of level) found.set(view, depth);
  }
  return found;
}

/** A view that reads no log is refreshed completely each time, so it keeps its own schedule if it has one. */
function canServe(view: Candidate, reader: Candidate): boolean {
  // Its application expects it to change only when asked, and its refresh may block readers.
  if (view.isNative) return false;
  if (view.state !== "unknown") return true;
  return !view.isScheduled && view.expectedMs * 10 <= (reader.targetMs ?? Infinity);
}

const refreshedAt = ({ lastRefreshAt }: Candidate): number => (lastRefreshAt ? Date.parse(lastRefreshAt) : 0);

/**
 * Passes each view's schedule on to the views beneath it. A target is shared evenly among the steps that a change
 * takes to arrive, and a cron run is theirs too. Each step remains a refresh of its own, so that one which is slow
 * or fails holds no lock on the others and takes only its own blame.
 */
export function shareSchedules(candidates: Candidate[], upstream: Upstream): Candidate[] {
  const views = new Map(candidates.map((view) => [view.id, { ...view }]));
  for (const asked of candidates.filter(({ id }) => upstream.has(id))) {
    const reader = views.get(asked.id) as Candidate;
    const below = [...beneath(reader, views, upstream)];
    const serving = below.filter(([view]) => canServe(view, asked));
    const steps = 1 + Math.max(0, ...serving.map(([, depth]) => depth));
    for (const view of [reader, ...serving.map(([view]) => view)]) {
      if (asked.targetMs !== null)
        view.targetMs = Math.min(view.targetMs ?? Infinity, asked.targetMs / steps);
      if (asked.runAt !== null && refreshedAt(asked) < asked.runAt && refreshedAt(view) < asked.runAt)
        view.runAt ??= asked.runAt;
    }
    const since = Math.max(refreshedAt(asked), asked.runAt ?? 0);
    reader.comesAfter = below.filter(([view]) => refreshedAt(view) < since + 1).map(([view]) => view.id);
  }
  return [...views.values()];
}
