import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import type { RetentionPeriod } from "../../views/retention/period";
import { settings } from "../schema/settings";
import { keptRecords } from "./count-records";
import { namedViews, nameHas, type Page, type PageRequest, readPage } from "./paging";

export interface RetentionRow {
  id: number;
  name: string;
  isIntact: boolean;
  /** The period in force; -1 is never. */
  days: number;
  isInherited: boolean;
  records: number;
  oldestAt: string | null;
  oldestSecondsAgo: number | null;
}

export interface RetentionSummary {
  defaultDays: number;
  views: number;
  inheriting: number;
  /** The commonest periods, shortest first. */
  periods: { days: number; isInherited: boolean; views: number }[];
}

const PERIODS_SHOWN = 8;
const defaultDays = sql`(SELECT default_retention_period FROM tidemark.settings)`;
const daysInForce = sql`coalesce(retention_period, ${defaultDays})`;

const ORDERS = {
  name: sql``,
  longest: sql`nullif(${daysInForce}, -1) DESC NULLS FIRST,`,
  records: sql`(SELECT records FROM ${keptRecords}) DESC,`,
};

export function listRetention(
  db: Executor,
  request: PageRequest & { order?: keyof typeof ORDERS },
): Promise<Page<RetentionRow>> {
  return readPage(db, request, {
    from: sql`${namedViews} WHERE ${nameHas(sql`name`, request)}`,
    order: sql`${ORDERS[request.order ?? "name"]} name, id`,
    row: sql`SELECT id, tidemark.view_name(id) AS name, tidemark.view_is_intact(id) AS "isIntact", ${daysInForce} AS days,
                    retention_period IS NULL AS "isInherited", kept.records, kept.oldest AS "oldestAt",
                    extract(epoch FROM now() - kept.oldest) AS "oldestSecondsAgo"
             FROM tidemark.mviews AS named, ${keptRecords} WHERE id = listed.id`,
  });
}

export async function summariseRetention(db: Executor): Promise<RetentionSummary> {
  const totals = await queryRow<Omit<RetentionSummary, "periods">>(
    db,
    sql`SELECT ${defaultDays} AS "defaultDays", count(*) AS views, count(*) - count(retention_period) AS inheriting
        FROM tidemark.mviews`,
  );
  const periods = await queryRows<RetentionSummary["periods"][number]>(
    db,
    sql`SELECT * FROM (
          SELECT ${daysInForce} AS days, retention_period IS NULL AS "isInherited", count(*) AS views
          FROM tidemark.mviews GROUP BY retention_period ORDER BY 3 DESC, 1 LIMIT ${PERIODS_SHOWN}::integer) AS commonest
        ORDER BY nullif(days, -1) NULLS LAST, "isInherited" DESC`,
  );
  return { ...totals, periods };
}

/** How many records of the views that inherit would go if the default were this (null: the built-in one). */
export async function previewDefaultRetention(db: Executor, days: RetentionPeriod): Promise<number> {
  const period = days ?? settings.defaultRetentionPeriod.default;
  const { records } = await queryRow<{ records: number }>(
    db,
    sql`SELECT count(*) AS records FROM tidemark.refresh_stats r JOIN tidemark.mviews v ON v.id = r.view_id
        WHERE v.retention_period IS NULL AND r.started_at < (SELECT tidemark.retention_cutoff(${period}::integer, now()))`,
  );
  return records;
}
