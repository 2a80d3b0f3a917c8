import { expect, test } from "vitest";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { readSamplerStatus } from "./health";
import { readSeries } from "./series";

/** Catalog rows are all that charts read, so these views need no objects. */
async function withViews(count: number): Promise<TestDatabase> {
  const database = await testDatabase();
  await database.run(`
    INSERT INTO tidemark.mviews (relation, created_name, query, refresh_method, created_at)
    SELECT 0, 'v' || n, '', 'fast', now() - interval '1 day' FROM generate_series(1, ${count}) n`);
  return database;
}

const sample = (views: string, ticksAgo: string, lag: string): string =>
  `INSERT INTO tidemark.view_samples (view_id, sampled_at, lag_seconds)
   SELECT id, now() - tick * interval '10 seconds', ${lag} FROM generate_series(${views}) id, generate_series(${ticksAgo}) tick;`;

test("a chart has only the worst few of the views that exist, in buckets that keep their peaks", async () => {
  const { db, run } = await withViews(200);
  await run(sample("1, 210", "0, 359", "CASE WHEN tick = 100 THEN 9999 ELSE id END"));
  const { total, series, x, gaps } = await readSeries(db, { measure: "view-lag", range: "24h" });
  expect(total).toBe(200);
  expect(series.map(({ name }) => name)).toEqual(["v195", "v196", "v197", "v198", "v199", "v200"]);
  expect(x.length).toBeLessThanOrEqual(7);
  expect(new Set(series[0]?.values)).toEqual(new Set([195, 9999]));
  expect(gaps).toEqual([]);
});

test("a silence breaks the line and is a gap, in the middle or at the end", async () => {
  const { db, run } = await withViews(1);
  await run(sample("1, 1", "60, 62", "1") + sample("1, 1", "20, 21", "2"));
  const { series, gaps, span } = await readSeries(db, { measure: "view-lag", range: "15m", id: 1 });
  expect(series[0]?.values.slice(0, 6)).toEqual([1, 1, 1, null, 2, 2]);
  expect(series[0]?.values.at(-1)).toBeNull();
  expect(gaps).toHaveLength(2);
  expect(gaps[1]?.[1]).toBe(span[1]);
});

test("the sampler counts as stopped only when it has had something to sample for a while", async () => {
  expect(await readSamplerStatus((await withViews(0)).db)).toEqual({ isStopped: false, silentSeconds: null });
  const { db, run } = await withViews(1);
  expect(await readSamplerStatus(db)).toMatchObject({ isStopped: true });
  await run(sample("1, 1", "30, 30", "0") + sample("1, 1", "-500, -500", "0"));
  expect(await readSamplerStatus(db)).toMatchObject({ isStopped: true });
  await run(sample("1, 1", "0, 0", "0"));
  expect(await readSamplerStatus(db)).toMatchObject({ isStopped: false });
});

test("a log's chart marks each purge in its range once, sampled yet or not", async () => {
  const { db, run } = await testDatabase();
  await run(`
    INSERT INTO tidemark.mlogs (created_name, last_purge_date, last_purge_rows) VALUES ('t', now() - interval '1 s', 5);
    INSERT INTO tidemark.log_samples (log_id, sampled_at, purged_at)
    SELECT 1, now() - ago * interval '1 min', now() - purged * interval '1 min' FROM (VALUES (9, 40), (4, 5), (3, 5)) s (ago, purged)`);
  const { marks, span } = await readSeries(db, { measure: "log-bytes", range: "15m", id: 1 });
  expect(marks.map((at) => Math.floor((span[1] - at) / 60))).toEqual([5, 0]);
});
