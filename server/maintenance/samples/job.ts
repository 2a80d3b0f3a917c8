import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { AT_A_GLANCE } from "../../logs/backlog/all-pending-rows";
import { type Context, sqlTime } from "../context";
import { exclusively } from "../exclusively";
import type { Job } from "../repeat";
import { insertSamples, type Series } from "./series";
import { thinSamples } from "./thin";

/** Large samples come less often, so that an idle server stays idle; but well within SILENCE_SECONDS. */
const REST_PER_ROW_MS = 30;
const LONGEST_REST_MS = 30_000;

const minuteOf = (ms: number): number => Math.floor(ms / 60_000);

async function sampleIfDue(tx: Executor, series: Series, now: number, intervalMs: number): Promise<number> {
  // Samples from the future, left by a clock that was set back, must not stop the sampling.
  const { last, rows } = await queryRow<{ last: string | null; rows: number }>(
    tx,
    sql`SELECT max(sampled_at) AS last, count(*) AS rows FROM ${series.table}
        WHERE sampled_at = (SELECT max(sampled_at) FROM ${series.table} WHERE sampled_at <= ${sqlTime(now)})`,
  );
  const restMs = Math.max(intervalMs, Math.min(rows * REST_PER_ROW_MS, LONGEST_REST_MS));
  const waitMs = last ? Date.parse(last) + restMs - now : 0;
  if (waitMs > 0) return waitMs;
  await tx.execute(sql`SELECT ${AT_A_GLANCE}, set_config('jit', 'off', true)`);
  if (series.shortCut && last && minuteOf(Date.parse(last)) === minuteOf(now)) {
    await tx.execute(series.shortCut(sqlTime(Date.parse(last))));
  }
  await tx.execute(sql`
    ${insertSamples(series)} SELECT ${sqlTime(now)}, 0, * FROM (${series.reading}) AS reading`);
  await thinSamples(tx, series, now);
  return intervalMs;
}

/** Samples a series every `intervalMs`. The newest sample tells every server when the next is due. */
export function samplerJob({ db, clock }: Context, series: Series, intervalMs: number): Job {
  return {
    name: series.name,
    async run() {
      const waitMs = await exclusively(db, series.name, async (tx) =>
        sampleIfDue(tx, series, await clock.now(tx), intervalMs),
      );
      return waitMs ?? intervalMs;
    },
  };
}
