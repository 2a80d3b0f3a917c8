import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { insertSamples, SERIES } from "../../maintenance/samples/series";
import { testDatabase } from "../../testing/database";
import { HEARTBEAT } from "../../testing/heartbeat";
import { createView } from "../../views/create";
import { refreshView } from "../../views/refresh";
import { readVerdicts } from "./verdicts";
import { listViews } from "./views";
import { readWorstStatus } from "./worst-status";

test("verdicts come worst first, each naming its cause and what would help", async () => {
  const { db, run } = await testDatabase();
  await run("CREATE TABLE orders (amount integer)");
  const query = "SELECT sum(amount) FROM orders";
  await createView(db, { name: "failing", query: "SELECT 1 / amount AS x FROM orders", targetLag: null });
  await createView(db, { name: "late", query, targetLag: "1s" });
  await createView(db, { name: "calm", query, targetLag: "1 day" });
  await createView(db, { name: "unfilled", query, targetLag: null, withData: false });
  await createView(db, { name: "blind", query, refresh: "complete" });
  await run("INSERT INTO orders VALUES (0); UPDATE tidemark.log_1 SET at = at - interval '2 hours'");
  await run("UPDATE tidemark.mview_states SET last_refresh_at = last_refresh_at - interval '3 hours'");
  await expect(refreshView(db, "failing")).rejects.toThrow();
  await run(HEARTBEAT);

  expect((await readVerdicts(db)).verdicts).toMatchObject([
    {
      severity: "bad",
      headline: "public.failing is unusable.",
      detail: expect.stringContaining("division by zero"),
    },
    {
      severity: "warn",
      headline: expect.stringMatching(/^public.late is 2h.* behind, past its target of 1s/),
      refresh: "public.late",
    },
    { severity: "warn", headline: "public.unfilled needs a complete refresh." },
    {
      severity: "warn",
      detail: expect.stringContaining("public.failing holds it, last refreshed 3h"),
      purge: { table: "public.orders" },
    },
    { severity: "neutral", headline: "1 view is of unknown freshness." },
    { severity: "good", headline: "1 view is within its target lag." },
  ]);
  const { rows } = await listViews(db, { order: "worst" });
  expect(rows.slice(0, 3).map(({ name }) => name)).toEqual([
    "public.failing",
    "public.late",
    "public.unfilled",
  ]);

  // At this level a success leaves no record, so the failure stays the latest one.
  await run("UPDATE tidemark.settings SET default_stats_level = 'none'; DELETE FROM orders");
  await refreshView(db, "failing");
  expect((await listViews(db, { search: "failing" })).rows).toMatchObject([
    { standing: "calm", failure: null },
  ]);
});

test("a cap alert takes the place of its log's verdict, and only the worst few are named", async () => {
  const { db, run } = await testDatabase();
  for (const n of [1, 2, 3, 4, 5, 6]) {
    await run(`CREATE TABLE t${n} (amount integer)`);
    await createView(db, { name: `v${n}`, query: `SELECT sum(amount) FROM t${n}`, targetLag: null });
  }
  await run(`INSERT INTO t6 SELECT generate_series(1, 5000);
             UPDATE tidemark.settings SET cap_floor = 1000, cap_ratio = 0, total_cap = -1; SELECT tidemark.save_alerts()`);
  await run(HEARTBEAT);
  const { verdicts } = await readVerdicts(db);
  expect(verdicts[0]).toMatchObject({
    severity: "bad",
    href: "/logs/6",
    refresh: "public.v6",
    release: "public.v6",
  });
  expect(verdicts.map(({ headline }) => headline)).toEqual([
    ...Array(5).fill(expect.stringContaining("over its cap of 1000 bytes")),
    "Another 1 log is near or over a cap.",
  ]);
});

test("with many views, a few are named and the list is paged and filtered", async () => {
  const { db, run } = await testDatabase();
  await run(`INSERT INTO tidemark.mviews (relation, created_name, query, refresh_method)
             SELECT 0, 'v' || to_char(n, 'FM000') || CASE n WHEN 7 THEN '_%' ELSE '' END, '', 'fast'
             FROM generate_series(1, 260) n`);
  await run(HEARTBEAT);
  expect((await readVerdicts(db)).verdicts).toMatchObject([
    { headline: "260 views are yet to be measured." },
  ]);
  expect(await readWorstStatus(db)).toBeUndefined();
  for (const series of SERIES)
    await db.execute(sql`${insertSamples(series)} SELECT now(), 0, * FROM (${series.reading}) AS reading`);
  expect((await listViews(db, { show: "attention" })).total).toBe(260);
  const { verdicts } = await readVerdicts(db);
  expect(verdicts).toHaveLength(6);
  expect(verdicts[0]).toMatchObject({ severity: "bad", headline: "v001 is unusable." });
  expect(verdicts[5]?.headline).toBe("Another 255 views are in need of attention.");

  await run("UPDATE tidemark.view_samples SET lag_seconds = view_id");
  const worst = await readWorstStatus(db);
  expect([worst?.allViews, worst?.views.length, worst?.views[0]?.name]).toEqual([260, 25, "v260"]);
  expect((await listViews(db, { page: 2 })).rows[0]?.name).toBe("v026");
  const beyond = await listViews(db, { page: 99 });
  expect([beyond.total, beyond.page, beyond.rows.length]).toEqual([260, 11, 10]);
  expect((await listViews(db, { search: "_%" })).rows).toMatchObject([{ name: "v007_%" }]);
});

test("nothing is good while no scheduler is at work, and a stopped capture is named", async () => {
  const { db, run } = await testDatabase();
  await run("CREATE TABLE orders (amount integer)");
  await createView(db, { name: "calm", query: "TABLE orders", refresh: "fast" });
  const said = async () => (await readVerdicts(db)).verdicts.map(({ severity, key }) => `${severity} ${key}`);
  expect(await said()).toEqual(["bad scheduler", "neutral log 1", "neutral on target"]);
  await run(HEARTBEAT);
  expect(await said()).toEqual(["neutral log 1", "good on target"]);
  await run("UPDATE tidemark.settings SET scheduler_paused = true; SELECT tidemark.stop_capture('orders')");
  expect(await said()).toEqual(["bad log 1", "warn scheduler", "warn view 1"]);
  expect((await readVerdicts(db)).verdicts[2]).toMatchObject({ refresh: "public.calm", isComplete: true });
});
