import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { startJob } from "../testing/fixtures";
import { ManualClock } from "../testing/manual-clock";
import { addLag, addSummedTable } from "../testing/sample-views";
import { samplerJob } from "./job";
import { SERIES } from "./series";

test("two servers sample every log and view once an interval between them", async () => {
  const t = await testDatabase();
  const clock = new ManualClock();
  const startServer = (): void => {
    for (const series of SERIES)
      startJob({ db: t.db, clock }, (context) => samplerJob(context, series, 10_000));
  };
  await addSummedTable(t, "a");
  startServer();
  await clock.asleep(2);
  await clock.advance(3000);
  startServer();
  await clock.asleep(4);
  await addLag(t, "a", "1 hour");
  await clock.advance(26_000);

  expect(
    await t.run("SELECT row_count AS rows, bytes > 0 AS sized FROM tidemark.log_samples ORDER BY sampled_at"),
  ).toEqual([0, 1, 1].map((rows) => ({ rows, sized: true })));
  expect(
    await t.run(
      "SELECT floor(lag_seconds / 3600) AS hours, pending_rows FROM tidemark.view_samples ORDER BY sampled_at",
    ),
  ).toEqual([0, 1, 1].map((n) => ({ hours: n, pending_rows: n })));
});

test("a sample of thousands of views is followed by a longer rest", async () => {
  const t = await testDatabase();
  await addSummedTable(t, "a");
  const clock = new ManualClock();
  await t.run(`INSERT INTO tidemark.view_samples (view_id, sampled_at)
               SELECT generate_series(2, 5000), to_timestamp(${clock.time / 1000 - 1})`);
  for (const series of SERIES)
    startJob({ db: t.db, clock }, (context) => samplerJob(context, series, 10_000));
  await clock.asleep(2);
  const samples = () => t.value("SELECT count(*) FROM tidemark.view_samples WHERE view_id = 1");
  await clock.advance(28_000);
  expect(await samples()).toBe(0);
  await clock.advance(2000);
  expect(await samples()).toBe(1);
});

test("the samples of a view that is gone age out like any others", async () => {
  const t = await testDatabase();
  const clock = new ManualClock();
  await t.run(
    "INSERT INTO tidemark.view_samples (view_id, sampled_at) VALUES (9, now() - interval '40 days')",
  );
  for (const series of SERIES)
    startJob({ db: t.db, clock }, (context) => samplerJob(context, series, 10_000));
  await clock.asleep(2);
  expect(await t.run("SELECT FROM tidemark.view_samples")).toEqual([]);
});
