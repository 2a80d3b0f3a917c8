import { expect, test } from "vitest";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { SERIES } from "./series";
import { thinSamples } from "./thin";

const NOW = "2030-03-10T12:00:00Z";

async function thin({ db }: TestDatabase, times: number): Promise<void> {
  for (let call = 0; call < times; call++) {
    for (const series of SERIES) await thinSamples(db, series, Date.parse(NOW));
  }
}

test("samples are kept as taken for an hour, by five minutes for a day, and by the hour after that", async () => {
  const t = await testDatabase();
  await t.run(`
    INSERT INTO tidemark.log_samples (log_id, sampled_at, row_count, bytes)
    SELECT id, timestamptz '${NOW}' - n * interval '10 s', CASE WHEN n = 9000 THEN 777 * id ELSE 1 END, n
    FROM generate_series(1, 26 * 360) AS n, generate_series(1, 2) AS id`);
  await thin(t, 105);
  expect(
    await t.run(`SELECT span_seconds, count(*), max(row_count) AS peak, max(bytes) AS bytes
                 FROM tidemark.log_samples WHERE log_id = 1 GROUP BY 1 ORDER BY 1`),
  ).toEqual([
    { span_seconds: 0, count: 360, peak: 1, bytes: 360 },
    { span_seconds: 300, count: 23 * 12, peak: 1, bytes: 24 * 360 },
    { span_seconds: 3600, count: 2, peak: 777, bytes: 26 * 360 },
  ]);
});

test("an hour's peak waits for all of that hour's samples, even when they are merged late", async () => {
  const t = await testDatabase();
  await t.run(`
    INSERT INTO tidemark.view_samples (view_id, sampled_at, lag_seconds)
    SELECT 1, timestamptz '${NOW}' - interval '3 days' + n * interval '1 min', n FROM generate_series(0, 59) AS n`);
  await thin(t, 5);
  expect(await t.run("SELECT span_seconds, lag_seconds, pending_rows FROM tidemark.view_samples")).toEqual([
    { span_seconds: 3600, lag_seconds: 59, pending_rows: null },
  ]);
});

test("samples go after 31 days", async () => {
  const t = await testDatabase();
  await t.run(`
    INSERT INTO tidemark.view_samples (view_id, sampled_at, span_seconds)
    SELECT 1, timestamptz '${NOW}' - n * interval '1 hour', 3600 FROM generate_series(31 * 24 - 1, 31 * 24 + 5) AS n`);
  await thin(t, 2);
  expect(await t.value("SELECT count(*) FROM tidemark.view_samples")).toBe(2);
});
