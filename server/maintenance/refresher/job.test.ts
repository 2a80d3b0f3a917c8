import { expect, test } from "vitest";
import { alterView } from "../../views/alter";
import { createView } from "../../views/create";
import { addLag, addSummedTable } from "../testing/sample-views";
import { scene } from "../testing/scheduler";
import { readScheduler } from "./liveness";
import { setSchedulerSettings } from "./settings";

test("views near or past their target are refreshed, and those that are fresh, early or on demand are not", async () => {
  const { t, start, pass, history } = await scene({ near: "9 min", early: "1 s", quiet: null });
  await alterView(t.db, "early_total", { targetLag: "1 day" });
  await t.run("UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '1 day'");
  await addSummedTable(t, "on_demand");
  await addLag(t, "on_demand", "1 day");
  await start();
  await pass(1);
  expect([await history(), await t.value("SELECT total FROM near_total")]).toEqual(["near_total", 1]);
});

test("a view created with no data is filled within its target lag", async () => {
  const { t, start, pass, history } = await scene();
  await createView(t.db, { name: "one", query: "SELECT 1 AS n", targetLag: "10 min", withData: false });
  await start();
  await pass(0);
  expect(await history()).toBe("");
  await t.run("UPDATE tidemark.mviews SET created_at = now() - interval '9 min'");
  await pass(1);
  expect(await t.value("SELECT n FROM one")).toBe(1);
});

test("a rolling window is refreshed though its table is quiet", async () => {
  const { t, start, pass, history } = await scene();
  await t.run("CREATE TABLE offers (ends timestamptz)");
  const query = "SELECT count(*) AS n FROM offers WHERE ends > now()";
  await createView(t.db, { name: "live", query, refresh: "fast", targetLag: "10 min" });
  await t.run(
    "BEGIN; INSERT INTO offers VALUES (clock_timestamp()); SELECT tidemark.refresh('live'); COMMIT",
  );
  await start();
  await pass(0);
  expect(await t.value("SELECT n FROM live")).toBe(1);

  await t.run("UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '9 min'");
  await pass(3);
  expect([await history(), await t.value("SELECT n FROM live")]).toEqual(["live", 0]);
});

test("changes that no trigger logged are found too, and a repair that must wait gives up its lane", async () => {
  const { t, clock, start, pass, history } = await scene({ a: null });
  await start();
  await t.run("ALTER TABLE a DISABLE TRIGGER USER");
  await t.run("BEGIN; INSERT INTO a VALUES (7)");
  clock.time += 600_000;
  await pass(1);
  expect(await history()).toBe("a_total!");
  await t.run("COMMIT");
  await pass(6);
  expect(await t.value("SELECT total FROM a_total")).toBe(7);
});

test("a view with a short target is repaired too", async () => {
  const { t, start, pass, view } = await scene({ a: null });
  await alterView(t.db, "a_total", { targetLag: "2s" });
  await start();
  await t.run("INSERT INTO a VALUES (1); ALTER TABLE a DISABLE TRIGGER USER; INSERT INTO a VALUES (7)");
  await expect
    .poll(() => pass(1).then(() => view("a_total")), { timeout: 30_000 })
    .toMatchObject({ state: "fresh" });
  expect(await t.value("SELECT total FROM a_total")).toBe(8);
});

test("a view whose capture is stopped waits for it to resume", async () => {
  const { t, clock, start, pass, history } = await scene({ a: "1 hour" });
  await t.run("SELECT tidemark.stop_capture('a')");
  await start();
  await pass(1);
  expect(await history()).toBe("");
  await t.run("SELECT tidemark.resume_capture('a')");
  clock.time += 600_000;
  await pass(0);
  await clock.advance(0);
  await pass(0);
  expect(await history()).toBe("a_total");
});

test("a violated index makes a view unusable, names the key, starves no other, and clears when mended", async () => {
  const { t, start, pass, history, view } = await scene({ good: "20 min" });
  await t.run("CREATE TABLE d (n integer); INSERT INTO d VALUES (1)");
  await createView(t.db, { name: "bad", query: "SELECT n FROM d", uniqueIndexes: ["n"] });
  await addLag(t, "d", "1 day");
  const { lines } = await start();
  await pass(4);
  expect((await history()).split(" ").sort()).toEqual(["bad!", "good_total"]);
  expect(await view("bad")).toMatchObject({
    state: "unusable",
    state_reason: expect.stringContaining("Key (n)=(1)"),
  });
  await pass(10);
  expect(await history()).toMatch(/^\S+ \S+ bad!$/);
  await t.run("DELETE FROM d");
  await pass(1);
  expect(await view("bad")).toMatchObject({ state: "fresh", state_reason: null });
  expect(lines).toEqual([
    expect.stringMatching(/^The refresh of public.bad failed: .*duplicate key/),
    "Recovered: The refresh of public.bad failed",
  ]);
});

test("a view that a DBA is refreshing, or whose timestamp log is busy, is skipped and has not failed", async () => {
  const { t, start, pass, history } = await scene({ c: "20 min" });
  await t.run("CREATE TABLE d (n integer)");
  for (const name of ["a", "b"]) await createView(t.db, { name, query: "SELECT n FROM d", log: "timestamp" });
  await addLag(t, "d", "1 day");
  const dba = t.session();
  await dba("BEGIN; SELECT tidemark.refresh('a')");
  await start();
  await pass(0);
  expect(await history()).toBe("c_total");
  await dba("COMMIT");
  await pass(1);
  expect(await history()).toBe("a c_total b");
});

test("a pause, of one view or of the scheduler, holds until it is resumed", async () => {
  const { t, start, pass, history } = await scene({ a: "1 hour", b: "1 hour" });
  await alterView(t.db, "a_total", { paused: true });
  await setSchedulerSettings(t.db, { paused: true });
  await start();
  await pass(1);
  expect(await history()).toBe("");
  await setSchedulerSettings(t.db, { paused: false });
  await pass(1);
  expect(await history()).toBe("b_total");
  await alterView(t.db, "a_total", { paused: false });
  await pass(1);
  expect(await history()).toBe("b_total a_total");
});

test("a scheduler is alive from its start until it stops or falls silent", async () => {
  const { t, start, pass } = await scene();
  const isAlive = async () => (await readScheduler(t.db)).isAlive;
  expect(await readScheduler(t.db)).toMatchObject({ isAlive: false, lastSeenAt: null });
  const { stop } = await start();
  expect(await readScheduler(t.db)).toMatchObject({ isAlive: true, servers: [{ pid: process.pid }] });
  await t.run("UPDATE tidemark.heartbeats SET seen_at = now() - interval '31 seconds'");
  expect(await isAlive()).toBe(false);
  await pass(10);
  expect(await isAlive()).toBe(true);
  await stop();
  expect(await isAlive()).toBe(false);
});
