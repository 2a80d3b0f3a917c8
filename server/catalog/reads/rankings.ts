import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { standingRank } from "./standing";

// Examining every view or log at each poll costs too much when there are many. Then they are ranked and counted
// by the sampler's last pass, and only those that a page shows are examined.

const MOST_EXAMINED = { views: 100, logs: 20 };

export interface Ranking {
  /** A subquery with a row for each view or log that was measured. */
  rows: SQL;
  total: number;
  /** Whether the figures are those of the last sample. */
  isSampled: boolean;
}

async function rank(db: Executor, table: SQL, most: number, live: SQL, sampled: SQL): Promise<Ranking> {
  const { total } = await queryRow<{ total: number }>(db, sql`SELECT count(*) AS total FROM ${table}`);
  const isSampled = total > most;
  return { rows: sql`(${isSampled ? sampled : live})`, total, isSampled };
}

export const isNewestSample = (samples: SQL): SQL =>
  sql`sampled_at = (SELECT max(sampled_at) FROM ${samples} AS newest WHERE sampled_at <= (SELECT clock_timestamp()))`;

/** Its rows have `id`, `standing` and `lag_seconds`. */
export function rankViews(db: Executor): Promise<Ranking> {
  return rank(
    db,
    sql`tidemark.mviews`,
    MOST_EXAMINED.views,
    sql`SELECT v.id, ${standingRank} AS standing, extract(epoch FROM v.lag) AS lag_seconds FROM tidemark.views v OFFSET 0`,
    sql`SELECT view_id AS id, standing, lag_seconds FROM tidemark.view_samples
        WHERE ${isNewestSample(sql`tidemark.view_samples`)} AND view_id IN (SELECT id FROM tidemark.mviews)`,
  );
}

/** Its rows have `id` and `bytes`. */
export function rankLogs(db: Executor): Promise<Ranking> {
  return rank(
    db,
    sql`tidemark.mlogs`,
    MOST_EXAMINED.logs,
    sql`SELECT id, bytes FROM tidemark.logs`,
    sql`SELECT log_id AS id, bytes FROM tidemark.log_samples WHERE ${isNewestSample(sql`tidemark.log_samples`)}`,
  );
}

export const WORST_FIRST = sql`standing DESC NULLS LAST, lag_seconds DESC NULLS LAST, id`;

async function firstIds(db: Executor, { rows }: Ranking, order: SQL, count: number): Promise<number[]> {
  const first = await queryRows<{ id: number }>(
    db,
    sql`SELECT id FROM ${rows} AS ranked ORDER BY ${order} LIMIT ${count}::integer`,
  );
  return first.map(({ id }) => id);
}

export async function worstViewIds(db: Executor, count: number): Promise<number[]> {
  return firstIds(db, await rankViews(db), WORST_FIRST, count);
}

export async function largestLogIds(db: Executor, count: number): Promise<number[]> {
  return firstIds(db, await rankLogs(db), sql`bytes DESC, id`, count);
}
