import { expect, test } from "vitest";
import { insertOrders, type LoggedOrders, loggedOrders, takesTurns } from "../../testing/logged-orders";
import { alterView } from "../../views/alter";
import { analyseLog } from "./analyse";

const scnOf = (t: LoggedOrders, view: string, column = "last_refresh_scn"): Promise<unknown> =>
  t.value(`SELECT ${column} FROM tidemark.views WHERE name = 'public.${view}'`);

/** `totals` has read all five rows of the log, and `other` none. */
async function withLaggard(): Promise<LoggedOrders> {
  const t = await loggedOrders(["totals", "other"]);
  await t.insert(5);
  await t.refresh("totals");
  return t;
}

async function expectLeftOut(t: LoggedOrders, reason: RegExp): Promise<void> {
  const analysis = await analyseLog(t.db, "orders");
  expect(analysis).toMatchObject({ heldBy: "public.totals", rowsToGo: 5, rowsToStay: 0 });
  expect(analysis.readers[1]).toMatchObject({ name: "public.other", counts: false, holds: false });
  expect(analysis.readers[1]?.reason).toMatch(reason);
  expect(await t.purgeLog()).toBe(5);
}

test.each(["fast", "force"] as const)("the slowest view sets the watermark, if it is %s", async (refresh) => {
  const t = await loggedOrders();
  await t.addView("slow", { refresh });
  await t.insert(3);
  await t.refresh("slow");
  await t.insert(4);
  await t.refresh("totals");

  expect(await t.log()).toMatchObject({ purge_scn: await scnOf(t, "slow"), held_by: "public.slow" });
  expect(await t.purgeLog()).toBe(3);
  expect(await t.refresh("slow")).toBe("fast");
  expect(await t.isRight("slow")).toBe(true);
  expect(await t.log()).toMatchObject({ held_by: "public.totals" });
  expect(await t.purgeLog()).toBe(4);
});

test("a synced view counts with its data_sync_scn", async () => {
  const t = await loggedOrders();
  await t.addView("grand", { query: "SELECT sum(total) AS total FROM totals" });
  await t.insert(3);
  await t.refresh("totals");
  await t.refresh("grand");

  const { watermark, readers } = await analyseLog(t.db, 2);
  expect(await scnOf(t, "grand", "is_synced")).toBe(true);
  expect(watermark).toBe(await scnOf(t, "grand", "data_sync_scn"));
  expect(watermark).toBeLessThan((await scnOf(t, "grand")) as number);
  expect(readers).toMatchObject([{ scn: watermark, reason: expect.stringContaining("data_sync_scn") }]);

  expect(await t.value("SELECT tidemark.purge_log('totals')")).toBe(3);
  expect(await t.run("SELECT row_count, purge_scn, last_purge_scn FROM tidemark.logs WHERE id = 2")).toEqual([
    { row_count: 0, purge_scn: watermark, last_purge_scn: watermark },
  ]);
  await t.consume(2);
  expect([await t.refresh("grand"), await t.value("TABLE grand")]).toEqual(["fast", "9"]);
});

test("a view that is not synced counts with its last_refresh_scn", async () => {
  const t = await loggedOrders();
  await t.addView("mixed", { query: "SELECT amount, total FROM orders JOIN totals ON bucket = amount" });
  await t.insert(3);
  await t.refresh("totals");
  await t.refresh("mixed");

  const logId = await t.value("SELECT id FROM tidemark.logs WHERE id <> 1");
  const { watermark, readers } = await analyseLog(t.db, logId as number);
  expect(await scnOf(t, "mixed", "is_synced")).toBe(false);
  expect(watermark).toBe(await scnOf(t, "mixed"));
  expect(watermark).toBeGreaterThan((await scnOf(t, "mixed", "data_sync_scn")) as number);
  expect(readers).toMatchObject([{ scn: watermark, reason: expect.stringContaining("last_refresh_scn") }]);
});

test("a COMPLETE view is left out", async () => {
  const t = await withLaggard();
  await alterView(t.db, "other", { refresh: "complete" });
  await expectLeftOut(t, /COMPLETE/);
});

test.each(["before", "after"])(
  "a snapshot from %s a view became COMPLETE cannot refresh it from a log that was purged since",
  async (when) => {
    const t = await loggedOrders();
    const old = t.session();
    await t.insert(5);
    if (when === "after") await alterView(t.db, "totals", { refresh: "complete" });
    await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
    if (when === "before") await alterView(t.db, "totals", { refresh: "complete" });
    await t.purgeByHand();
    await expect(old("SELECT tidemark.refresh('totals', 'force')")).rejects.toMatchObject({ code: "40001" });
  },
);

test("a view that was never refreshed is left out", async () => {
  const t = await loggedOrders();
  await t.addView("other", { withData: false });
  await t.insert(5);
  await t.refresh("totals");
  await expectLeftOut(t, /never been refreshed/);
  await t.refresh("other");
  expect(await t.isRight("other")).toBe(true);
});

test("a view that was dropped by hand is left out", async () => {
  const t = await withLaggard();
  await t.run("DROP VIEW other; CREATE TABLE other ()");
  await expectLeftOut(t, /dropped by hand/);
});

test("a view without a position is left out", async () => {
  const t = await withLaggard();
  await t.run("UPDATE tidemark.mview_states SET position = NULL WHERE view_id = tidemark.view_id('other')");
  await expectLeftOut(t, /no position/);
});

test("a view that the log was purged past does not pull the watermark back", async () => {
  const t = await withLaggard();
  await alterView(t.db, "other", { refresh: "complete" });
  await t.purgeLog();
  await alterView(t.db, "other", { refresh: "force" });
  await t.insert(5);
  await t.refresh("totals");

  await expectLeftOut(t, /purged past it/);
  expect(await t.refresh("other")).toBe("complete");
  expect(await t.isRight("other")).toBe(true);
});

test("with no readers everything up to now goes, and nothing that commits later", async () => {
  const t = await loggedOrders();
  await alterView(t.db, "totals", { refresh: "complete" });
  const slow = t.session();
  await slow(`BEGIN; ${insertOrders(2)}`);
  await t.insert(5);

  expect(await analyseLog(t.db, "orders")).toMatchObject({ heldBy: null, rowsToGo: 5, rowsToStay: 0 });
  expect(await t.purgeLog()).toBe(5);
  await slow("COMMIT");
  expect(await t.logRows()).toBe(2);
});

test("what a transaction wrote after refreshing stays", async () => {
  const t = await loggedOrders();
  await t.run(`BEGIN; ${insertOrders(3)}; SELECT tidemark.refresh('totals'); ${insertOrders(4)}; COMMIT`);

  expect(await t.purgeLog()).toBe(3);
  expect(await t.refresh("totals")).toBe("fast");
  expect(await t.isRight("totals")).toBe(true);
});

test("of a transaction that refreshed two views, only what both have read goes", async () => {
  const t = await loggedOrders(["totals", "other"]);
  await t.run(`BEGIN; ${insertOrders(3)}; SELECT tidemark.refresh('other');
               ${insertOrders(4)}; SELECT tidemark.refresh('totals'); COMMIT`);

  expect(await t.purgeLog()).toBe(3);
  expect(await t.refresh("other")).toBe("fast");
  expect(await t.isRight("other")).toBe(true);
});

test.skipIf(takesTurns())(
  "rows that the lowest view read inside their transaction stay for a later view that lacks them",
  async () => {
    const t = await loggedOrders(["totals", "other"]);
    const writer = t.session();
    await writer(`BEGIN; ${insertOrders(3)}; SELECT tidemark.refresh('totals')`);
    await t.insert(1);
    await t.refresh("other");
    await writer("COMMIT");

    expect(await t.log()).toMatchObject({ held_by: "public.totals" });
    expect(await t.purgeLog()).toBe(0);
    await t.refresh("other");
    expect(await t.isRight("other")).toBe(true);
  },
);
