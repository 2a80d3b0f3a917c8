import { expect, test } from "vitest";
import { type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { alterView } from "../../views/alter";
import { previewRelease, releaseView } from "./release";
import { whoRefreshes } from "./wording";

async function withLaggard(): Promise<LoggedOrders> {
  const t = await loggedOrders();
  await t.insert(3);
  await t.addView("forgotten", { targetLag: null });
  await t.consume(20_000);
  return t;
}

test("the preview says what a release would free, and the purge after it frees that", async () => {
  const t = await withLaggard();
  const preview = await previewRelease(t.db, "forgotten");
  expect(preview).toMatchObject({
    name: "public.forgotten",
    completeMs: expect.any(Number),
    hasTargetLag: false,
    logs: [{ table: "public.orders", pendingRows: 20_000, nextHolder: "public.totals" }],
  });
  expect((await previewRelease(t.db, "totals")).logs).toMatchObject([{ freedBytes: 0 }]);

  expect(await releaseView(t.db, "forgotten")).toBe(true);
  const { freedBytes } = await t.purgeByHand();
  expect(freedBytes / (preview.logs[0]?.freedBytes ?? 0)).toBeCloseTo(1, 1);
});

test("the preview says what will start the complete refresh", async () => {
  const t = await loggedOrders();
  for (const [change, said] of [
    [{ targetLag: null }, "until you ask"],
    [{ targetLag: "1 min" }, "target lag"],
    [{ cron: "0 3 * * *" }, "at its next run"],
    [{ paused: true }, "paused"],
  ] as const) {
    await alterView(t.db, "totals", change);
    expect(whoRefreshes(await previewRelease(t.db, "totals"))).toContain(said);
  }
});

test("a released view keeps its rows and says why, rebuilds once, and leaves the others fast", async () => {
  const t = await withLaggard();
  await releaseView(t.db, "forgotten");
  await t.purgeByHand();
  expect(await t.value("SELECT sum(orders)::integer FROM forgotten")).toBe(3);
  expect(
    await t.run("SELECT state, state_reason FROM tidemark.views WHERE name = 'public.forgotten'"),
  ).toEqual([{ state: "needs complete refresh", state_reason: "it was released by dba" }]);
  expect(await t.run("SELECT action, subject FROM tidemark.audit WHERE action = 'release'")).toEqual([
    { action: "release", subject: "public.forgotten" },
  ]);

  await t.insert(2);
  expect([await t.refresh("totals"), await t.refresh("forgotten")]).toEqual(["fast", "complete"]);
  await t.insert(2);
  expect([await t.refresh("forgotten"), await t.isRight("forgotten")]).toEqual(["fast", true]);
});

test("releasing a view that holds nothing changes nothing", async () => {
  const t = await loggedOrders(["totals", "dropped"]);
  await t.addView("whole", { refresh: "complete" });
  await releaseView(t.db, "totals");
  await t.run("DROP VIEW dropped");
  for (const view of ["totals", "whole", "dropped"]) {
    expect([(await previewRelease(t.db, view)).logs, await releaseView(t.db, view)]).toEqual([[], false]);
  }
  expect(await t.value("SELECT count(*) FROM tidemark.audit WHERE action = 'release'")).toBe(1);
});

test("a view that is being refreshed is not released", async () => {
  const t = await loggedOrders();
  await t.session()("BEGIN; SELECT tidemark.refresh('totals')");
  await expect(t.run("SELECT tidemark.release('totals')")).rejects.toThrow("it is being refreshed");
});

test("a refresh whose snapshot is from before a release cannot go on from the old position", async () => {
  const t = await withLaggard();
  const late = t.session();
  await late("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM orders LIMIT 1");
  await releaseView(t.db, "forgotten");
  await t.purgeLog();
  await expect(late("SELECT tidemark.refresh('forgotten')")).rejects.toMatchObject({ code: "40001" });
});
