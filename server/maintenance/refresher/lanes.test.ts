import { expect, test } from "vitest";
import { refreshViews } from "../../views/refresh";
import { cancelRefresh } from "../../views/running/cancel";
import { AT_GATE, addGatedView, closeGate, OPEN_GATE, reachGate, scene } from "../testing/scheduler";
import { setSchedulerSettings } from "./settings";

const PATIENTLY = { timeout: 30_000 };

test("slow views leave a lane to the quick ones, and two servers share the lanes and repeat nothing", async () => {
  const { t, clock, start, pass, history } = await scene({ quick: "1 hour" });
  for (const name of ["slow1", "slow2"]) await addGatedView(t, name);
  await t.run("UPDATE tidemark.mview_states SET last_ms = CASE view_id WHEN 1 THEN 10 ELSE 60000 END");
  await setSchedulerSettings(t.db, { parallel: "2" });
  const gate = await closeGate(t);
  await start();
  await reachGate(t);
  await expect.poll(history, PATIENTLY).toBe("quick_total");
  const second = await start();
  await clock.advance(2000);
  await second.settled();
  expect(await t.value(`SELECT count(*) ${AT_GATE}`)).toBe(1);
  await gate(OPEN_GATE);
  await pass(2);
  expect(await history()).toBe("quick_total slow1 slow2");
});

test("a view that overstays in the quick lane gives it up, and has not failed", async () => {
  const { t, start, pass, history } = await scene({ quick: "1 hour" });
  for (const name of ["slow1", "slow2"]) await addGatedView(t, name);
  await t.run("UPDATE tidemark.mview_states SET last_ms = 10");
  await setSchedulerSettings(t.db, { parallel: "2" });
  const gate = await closeGate(t);
  await start();
  await expect.poll(history, PATIENTLY).toBe("quick_total");
  await gate(OPEN_GATE);
  await pass(0);
  expect(await history()).toBe("quick_total slow1 slow2");
});

test("a refresh that passes the timeout fails and backs off, and the view is still usable", async () => {
  const { t, start, pass, history, view } = await scene();
  await addGatedView(t, "slow");
  await setSchedulerSettings(t.db, { timeout: "300ms" });
  await closeGate(t);
  const { lines } = await start();
  await pass(2);
  expect([await history(), lines]).toEqual(["slow!", [expect.stringContaining("statement timeout")]]);
  expect(await view("slow")).toMatchObject({ state: "stale" });
});

test("a cancelled refresh is not started again at once", async () => {
  const { t, start, pass, history } = await scene();
  await addGatedView(t, "slow");
  const gate = await closeGate(t);
  await start();
  await reachGate(t);
  expect(await cancelRefresh(t.db, "slow")).toMatchObject({ cancelled: true });
  await gate(OPEN_GATE);
  await pass(15);
  expect(await history()).toBe("slow!");
});

test("a refresh cancels itself when DDL waits behind it", async () => {
  const { t, start, pass, history } = await scene();
  await addGatedView(t, "slow");
  await closeGate(t);
  const { lines } = await start();
  await reachGate(t);
  await t.run("ALTER TABLE slow_source ADD COLUMN note text");
  await pass(0);
  expect([await history(), lines]).toEqual(["slow!", [expect.stringContaining("DDL was waiting")]]);
  expect(await t.value("SELECT reason FROM tidemark.refresh_stats")).toContain("DDL was waiting");
});

test("stopping cancels the refresh under way and records no failure", async () => {
  const { t, start, history } = await scene();
  await addGatedView(t, "slow");
  await closeGate(t);
  const { lines, stop } = await start();
  await reachGate(t);
  await stop();
  expect([await history(), lines, await t.run("SELECT FROM tidemark.refresh_backoffs")]).toEqual([
    "",
    [],
    [],
  ]);
});

test("a view whose refresh loses its connection backs off too", async () => {
  const { t, start, pass, history } = await scene();
  await addGatedView(t, "slow");
  await closeGate(t);
  await start();
  await reachGate(t);
  await t.run(`SELECT pg_terminate_backend(pid) ${AT_GATE}`);
  await pass(2);
  expect(await history()).toBe("slow!");
});

test("a set that waits for one of its views keeps the scheduler off the others, so that its turn comes", async () => {
  const { t, start, pass, history } = await scene({ held: null, overdue: "1 day" });
  const holder = t.session();
  await holder("BEGIN; SELECT tidemark.refresh('held_total')");
  const set = refreshViews(t.db, ["overdue_total", "held_total"]);
  await expect.poll(() => t.value("SELECT count(retry_at) FROM tidemark.views"), { timeout: 30_000 }).toBe(1);
  await start();
  await pass(1);
  expect(await history()).toBe("");
  await holder("COMMIT");
  expect(await set).toMatchObject([{ logRows: 1 }, { logRows: 0 }]);
  expect(await t.value("SELECT count(retry_at) FROM tidemark.views")).toBe(0);
});
