import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { sqlTime } from "../context";
import { insertSamples, type Series } from "./series";

const HOUR_MS = 3_600_000;

/** Rows of span `from` that are older than `ageMs` merge into one per `to` seconds. */
const MERGES = [
  { from: 0, to: 300, ageMs: HOUR_MS },
  { from: 300, to: 3600, ageMs: 24 * HOUR_MS },
];
const KEPT_MS = 31 * 24 * HOUR_MS;
/** Bounds one call's work when there is a backlog, as after a day without a server. */
const SPANS_PER_CALL = 3;

/** Merges old samples, keeping their peaks so that a spike stays on the chart, and deletes the oldest. */
export async function thinSamples(tx: Executor, series: Series, now: number): Promise<void> {
  const { table, idColumn, measures } = series;
  const peaks = sql.raw(measures.map((measure) => `max(${measure})`).join(", "));
  const keepHigher = sql.raw(
    measures.map((name) => `${name} = greatest(kept.${name}, excluded.${name})`).join(", "),
  );
  const id = sql.raw(idColumn);
  for (const { from, to, ageMs } of MERGES) {
    const span = sql`make_interval(secs => ${to}::integer)`;
    await tx.execute(sql`
      WITH old AS (
        DELETE FROM ${table}
        WHERE span_seconds = ${from} AND sampled_at < (
          SELECT date_bin(${span}, least(min(sampled_at) + ${SPANS_PER_CALL}::integer * ${span}, ${sqlTime(now - ageMs)}), 'epoch')
          FROM ${table} WHERE span_seconds = ${from})
        RETURNING *)
      ${insertSamples(series)}
      SELECT date_bin(${span}, sampled_at, 'epoch') AS start, ${to}::integer, ${id}, ${peaks}
      FROM old GROUP BY start, ${id}
      ON CONFLICT (${id}, sampled_at) DO UPDATE SET ${keepHigher}`);
  }
  await tx.execute(sql`
    DELETE FROM ${table} WHERE sampled_at < (
      SELECT least(min(sampled_at) + make_interval(hours => ${SPANS_PER_CALL}::integer), ${sqlTime(now - KEPT_MS)})
      FROM ${table})`);
}
