import { expect, test } from "vitest";
import { addHistory, historySizes } from "../../maintenance/testing/fixtures";
import { type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { refreshView } from "../refresh";
import { type RefreshDetails, readRefreshDetails } from "./details";
import { parseStatsLevel, setDefaultStatsLevel, setStatsLevel } from "./level";
import { previewHistoryPurge, purgeHistory } from "./purge";

async function refreshed(t: LoggedOrders, view: string): Promise<RefreshDetails> {
  return readRefreshDetails(t.db, (await t.value(`SELECT id FROM tidemark.refresh('${view}')`)) as number);
}

async function withJoin(): Promise<LoggedOrders> {
  const t = await loggedOrders([]);
  await t.run(`CREATE TABLE "50% labels" (amount integer, label text)`);
  await t.addView("labelled", {
    query: `SELECT label, count(*) FROM orders JOIN "50% labels" USING (amount) GROUP BY 1`,
  });
  await t.run(`INSERT INTO "50% labels" VALUES (1, 'a secret, it''s {x}')`);
  await t.insert(10);
  return t;
}

test("TYPICAL records the SCNs, and each table's changes before and after condensing", async () => {
  const t = await withJoin();
  await t.run("UPDATE orders SET amount = 1 WHERE amount < 4; DELETE FROM orders WHERE amount > 8");
  const before = await t.value("SELECT last_refresh_scn FROM tidemark.views");

  expect(await refreshed(t, "labelled")).toEqual({
    changes: [
      { table: 'public."50% labels"', inserts: 1, updates: 0, deletes: 0, logRows: 1, condensedRows: 1 },
      { table: "public.orders", inserts: 10, updates: 3, deletes: 2, logRows: 18, condensedRows: 6 },
    ],
    statements: [],
  });
  expect(await t.value("SELECT previous_scn FROM tidemark.refresh_stats ORDER BY id DESC")).toBe(before);
});

test("ADVANCED adds each statement's time and plan, without the rows themselves", async () => {
  const t = await withJoin();
  await setStatsLevel(t.db, "labelled", "advanced");
  const { statements } = await refreshed(t, "labelled");

  const planned = statements.filter(({ statement }) => !statement.startsWith("write"));
  expect(planned.length).toBeGreaterThan(2);
  for (const step of planned)
    expect(step).toMatchObject({ durationMs: expect.any(Number), plan: expect.stringContaining("cost=") });
  expect(statements.at(-1)).toMatchObject({
    statement: expect.stringMatching(/^write .* tidemark.v1_result/),
    rows: 1,
  });
  expect(planned.map((step) => step.plan).join()).toMatch(/log_\d_stone_0.*Join/s);
  expect(JSON.stringify(statements)).not.toContain("secret");
});

test("a fast attempt that falls back leaves only the notes of the complete refresh", async () => {
  const t = await loggedOrders([]);
  await t.addView("totals", { refresh: "force" });
  await setDefaultStatsLevel(t.db, "advanced");
  await t.run("TRUNCATE orders");
  expect(await refreshed(t, "totals")).toMatchObject({
    changes: [],
    statements: [{ plan: expect.stringContaining("orders") }],
  });
});

test("NONE records failures alone, and a view's own level overrides the system's", async () => {
  const t = await loggedOrders(["totals", "watched"]);
  await t.run("DELETE FROM tidemark.refresh_stats");
  await setDefaultStatsLevel(t.db, parseStatsLevel(" NONE "));
  await setStatsLevel(t.db, "watched", "typical");
  await t.insert(3);
  expect(await refreshView(t.db, "totals")).toMatchObject({ method: "fast", logRows: 3 });
  await refreshView(t.db, "watched");
  expect(await historySizes(t)).toEqual({ 2: 1 });

  await setStatsLevel(t.db, "watched", parseStatsLevel("default"));
  await refreshView(t.db, "watched");
  await t.run("TRUNCATE orders");
  await expect(refreshView(t.db, "totals")).rejects.toThrow();
  expect(await t.run("SELECT view_id, success FROM tidemark.refresh_stats ORDER BY 1")).toEqual([
    { view_id: 1, success: false },
    { view_id: 2, success: true },
  ]);
  expect(() => parseStatsLevel("all")).toThrow("not a collection level");
});

test("a manual purge of statistics deletes what its preview showed, and nothing newer", async () => {
  const t = await loggedOrders(["totals", "other"]);
  await addHistory(t, 1, 2500, "8 days");
  await addHistory(t, 2, 5, "8 days");
  const preview = await previewHistoryPurge(t.db, { view: "totals", olderThan: "7" });
  expect(preview).toMatchObject({ toGo: 2500, views: [{ name: "public.totals", toGo: 2500, toStay: 1 }] });
  expect(await purgeHistory(t.db, preview)).toBe(2500);

  const everything = await previewHistoryPurge(t.db, { olderThan: "0" });
  await t.refresh("other");
  expect([everything.toGo, await purgeHistory(t.db, everything), await historySizes(t)]).toEqual([
    7,
    7,
    { 2: 1 },
  ]);
});

test.each(["0.5", "1000000"])("a bare age of %s is in days", async (olderThan) => {
  const t = await loggedOrders();
  await t.run("UPDATE tidemark.refresh_stats SET started_at = now() - interval '1 hour'");
  expect(await previewHistoryPurge(t.db, { olderThan })).toMatchObject({ toGo: 0 });
});

test.each(["-1", "soon", "", "1.2.3"])("%j is refused as an age", async (olderThan) => {
  const t = await loggedOrders([]);
  await expect(previewHistoryPurge(t.db, { olderThan })).rejects.toMatchObject({ code: "invalid_age" });
});
