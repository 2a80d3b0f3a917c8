import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import type { VIEW_KINDS } from "../schema/views";
import { namedViews, nameHas, type Page, type PageRequest, readPage } from "./paging";
import { rankViews, WORST_FIRST } from "./rankings";
import { differsSince, latestFailure, rankOf, STANDINGS, type Standing, standingRank } from "./standing";

export type ViewState = "fresh" | "stale" | "refreshing" | "needs complete refresh" | "unusable" | "unknown";

export interface ViewRow {
  id: number;
  name: string;
  kind: (typeof VIEW_KINDS)[number];
  /** False once its objects were dropped by hand. */
  isIntact: boolean;
  refreshMethod: "fast" | "force" | "complete";
  realTime: boolean;
  state: ViewState;
  stateReason: string | null;
  standing: Standing;
  lagSeconds: number | null;
  /** The part of the lag that is due to the views that it reads. */
  inheritedSeconds: number | null;
  /** With neither this nor `cron`, the view is refreshed on demand. */
  targetSeconds: number | null;
  cron: string | null;
  timeZone: string | null;
  nextRunAt: string | null;
  paused: boolean;
  isRefreshing: boolean;
  /** When the scheduler will try again, after a failure or a cancel. */
  retryAt: string | null;
  /** Of a large complete refresh that nobody planned. */
  rebuild: "waiting" | "approved" | null;
  expectedRebuildMs: number | null;
  pendingRows: number | null;
  lastRefreshAt: string | null;
  refreshedSecondsAgo: number | null;
  /** Why the latest refresh failed, if it did. */
  failure: string | null;
  /** Since when a scheduled verify has found it to differ from its query. */
  differsSince: string | null;
}

export interface ViewsRequest extends PageRequest {
  show?: "all" | "attention" | "paused";
}

/** Of `v`, from tidemark.views, and `m`, from tidemark.mviews. */
export const viewColumns = sql`
  v.id, v.name, m.kind, tidemark.view_is_intact(v.id) AS "isIntact", v.refresh_method AS "refreshMethod",
  m.real_time AS "realTime", v.state, v.state_reason AS "stateReason",
  ${JSON.stringify(STANDINGS)}::text::json ->> ${standingRank} AS standing,
  extract(epoch FROM v.lag) AS "lagSeconds", extract(epoch FROM v.target_lag) AS "targetSeconds",
  extract(epoch FROM v.inherited_lag) AS "inheritedSeconds",
  v.cron, v.time_zone AS "timeZone", v.next_run_at AS "nextRunAt", v.paused, v.is_refreshing AS "isRefreshing",
  v.retry_at AS "retryAt", v.rebuild, v.expected_rebuild_ms AS "expectedRebuildMs",
  v.pending_rows AS "pendingRows", v.last_refresh_at AS "lastRefreshAt",
  extract(epoch FROM now() - v.last_refresh_at) AS "refreshedSecondsAgo", ${latestFailure} AS failure,
  ${differsSince} AS "differsSince"`;

/** A query that takes two rows from tidemark.views examines every view, so a few are asked for one by one. */
const MOST_READ_SINGLY = 70;

/** In the order given, less any that are gone. */
export async function viewsById(db: Executor, ids: number[]): Promise<ViewRow[]> {
  const select = (where: SQL): Promise<ViewRow[]> =>
    queryRows(
      db,
      sql`SELECT ${viewColumns} FROM tidemark.views v JOIN tidemark.mviews m USING (id) WHERE ${where}`,
    );
  const found = await Promise.all(
    ids.length > MOST_READ_SINGLY
      ? [select(sql`v.id = ANY (${`{${ids}}`}::integer[])`)]
      : [...new Set(ids)].map((id) => select(sql`v.id = ${id}::integer`)),
  );
  const byId = new Map(found.flat().map((view) => [view.id, view]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

const SHOWN = {
  all: sql`true`,
  attention: sql`standing >= ${rankOf("needs complete refresh")}`,
  paused: sql`id IN (SELECT id FROM tidemark.mviews WHERE paused)`,
};

export async function listViews(db: Executor, request: ViewsRequest): Promise<Page<ViewRow>> {
  const { order, show = "all" } = request;
  const isRanked = order === "worst" || show === "attention";
  const ranks = isRanked ? sql`LEFT JOIN ${(await rankViews(db)).rows} AS ranked USING (id)` : sql``;
  const page = await readPage<{ id: number }>(db, request, {
    from: sql`${namedViews} ${ranks} WHERE ${nameHas(sql`name`, request)} AND ${SHOWN[show]}`,
    order: order === "worst" ? WORST_FIRST : sql`name, id`,
    row: sql`SELECT listed.id`,
  });
  const ids = page.rows.map(({ id }) => id);
  return { ...page, rows: await viewsById(db, ids) };
}
