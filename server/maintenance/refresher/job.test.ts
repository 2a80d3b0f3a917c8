import { expect, test } from "vitest";
import { type Session, type TestDatabase, testDatabase } from "../../testing/database";
import { createView } from "../../views/create";
import { startJob } from "../testing/fixtures";
import { ManualClock } from "../testing/manual-clock";
import { addLag, addSummedTable } from "../testing/sample-views";
import { refresherJob } from "./job";

interface Scene {
  t: TestDatabase;
  clock: ManualClock;
  /** Forgets the history so far, and starts a server's refresher. */
  start(): Promise<ReturnType<typeof startJob>>;
  /** The views refreshed since, in order; a failure is marked with "!". */
  history(): Promise<unknown>;
}

/** A view with a target lag of 10 minutes for each entry, lagging by the entry's value. */
async function scene(lags: Record<string, string | null>): Promise<Scene> {
  const t = await testDatabase();
  const clock = new ManualClock();
  for (const [name, lag] of Object.entries(lags)) {
    await addSummedTable(t, name, "10 min");
    if (lag) await addLag(t, name, lag);
  }
  return {
    t,
    clock,
    async start() {
      await t.run("DELETE FROM tidemark.refresh_stats");
      return startJob({ db: t.db, clock }, (context, problems) => refresherJob(context, problems, 1000));
    },
    history: () =>
      t.value(`
        SELECT coalesce(string_agg(substr(tidemark.view_name(view_id), 8) || CASE WHEN success THEN '' ELSE '!' END,
                                   ' ' ORDER BY id), '')
        FROM tidemark.refresh_stats`),
  };
}

/** An overdue view, `slow`, whose refresh holds table `source` until the returned session unlocks. */
async function addSlowView(t: TestDatabase): Promise<Session> {
  await t.run(`
    CREATE TABLE source AS SELECT 1 AS n;
    CREATE FUNCTION gate() RETURNS integer LANGUAGE sql SET lock_timeout = 0
    AS 'SELECT 1 FROM pg_advisory_xact_lock_shared(1)'`);
  const query = "SELECT n + gate() AS n FROM source";
  const { id } = await createView(t.db, { name: "slow", query, refresh: "complete", targetLag: "10 min" });
  await t.run(
    `UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '1 day' WHERE view_id = ${id}`,
  );
  const gate = t.session();
  await gate("SELECT pg_advisory_lock(1)");
  return gate;
}

const AT_GATE = "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";

function reachesGate(t: TestDatabase): Promise<void> {
  return expect.poll(() => t.value(`SELECT count(*) ${AT_GATE}`), { timeout: 30_000 }).toBe(1);
}

test("views near or past their target are refreshed, most overdue first, and no others", async () => {
  const { t, clock, start, history } = await scene({
    near: "9 min",
    late: "1 hour",
    early: "1 min",
    quiet: null,
  });
  await t.run("UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '1 day'");
  await addSummedTable(t, "on_demand");
  await addLag(t, "on_demand", "1 day");
  await start();
  await clock.asleep(1);
  await clock.advance(3000);
  expect(await history()).toBe("late_total near_total");
  expect(await t.value("SELECT total FROM late_total")).toBe(1);
});

test("a view that takes long to refresh starts earlier", async () => {
  const { t, clock, start, history } = await scene({ heavy: "5 min", light: "5 min" });
  await start();
  await clock.asleep(1);
  await t.run("INSERT INTO tidemark.refresh_stats (view_id, method, duration_ms) VALUES (1, 'fast', 120000)");
  await clock.advance(1000);
  expect(await history()).toBe("heavy_total heavy_total");
});

test("a view created with no data is filled within its target lag", async () => {
  const { t, clock, start, history } = await scene({});
  await createView(t.db, { name: "one", query: "SELECT 1 AS n", targetLag: "10 min", withData: false });
  await start();
  await clock.asleep(1);
  expect(await history()).toBe("");
  await t.run("UPDATE tidemark.mviews SET created_at = now() - interval '9 min'");
  await clock.advance(1000);
  expect(await t.value("SELECT n FROM one")).toBe(1);
});

test("a rolling window is refreshed though its table is quiet", async () => {
  const { t, clock, start, history } = await scene({});
  await t.run("CREATE TABLE offers (ends timestamptz)");
  const query = "SELECT count(*) AS n FROM offers WHERE ends > now()";
  await createView(t.db, { name: "live", query, refresh: "fast", targetLag: "10 min" });
  await t.run(
    "BEGIN; INSERT INTO offers VALUES (clock_timestamp()); SELECT tidemark.refresh('live'); COMMIT",
  );
  await start();
  await clock.asleep(1);
  expect(await t.value("SELECT n FROM live")).toBe(1);

  await t.run("UPDATE tidemark.mview_states SET last_refresh_at = now() - interval '9 min'");
  await clock.advance(3000);
  expect([await history(), await t.value("SELECT n FROM live")]).toEqual(["live", 0]);
});

test("a failing view backs off, is logged once, starves no other, and recovers", async () => {
  const { t, clock, start, history } = await scene({ good: "20 min" });
  await t.run("CREATE TABLE d (n integer)");
  await createView(t.db, { name: "bad", query: "SELECT 1 / (n - 1) AS n FROM d", targetLag: "10 min" });
  await addLag(t, "d", "1 day");
  const { lines } = await start();
  await clock.asleep(1);
  await clock.advance(4000);
  expect(await history()).toBe("bad! good_total");
  await clock.advance(10_000);
  expect(await history()).toBe("bad! good_total bad!");
  await t.run("DELETE FROM d");
  await clock.advance(1000);
  expect(await history()).toBe("bad! good_total bad! bad");
  expect(lines).toEqual([
    "The refresh of public.bad failed: division by zero",
    "Recovered: The refresh of public.bad failed",
  ]);
});

test("a view that a DBA is refreshing is skipped, not waited for", async () => {
  const { t, clock, start, history } = await scene({ a: "1 hour", b: "20 min" });
  await t.session()("BEGIN; SELECT tidemark.refresh('a_total')");
  await start();
  await clock.asleep(1);
  expect(await history()).toBe("b_total");
});

test("a view whose timestamp log is busy with another's refresh is skipped, and has not failed", async () => {
  const { t, clock, start, history } = await scene({});
  await t.run("CREATE TABLE d (n integer)");
  for (const name of ["a", "b"]) await createView(t.db, { name, query: "SELECT n FROM d", log: "timestamp" });
  await addLag(t, "d", "1 day");
  const dba = t.session();
  await dba("BEGIN; SELECT tidemark.refresh('a')");
  await start();
  await clock.asleep(1);
  await dba("COMMIT");
  await clock.advance(1000);
  expect(await history()).toBe("a b");
});

test("a second server passes over the view that the first is refreshing, and each is refreshed once", async () => {
  const { t, clock, start, history } = await scene({ a: "1 hour" });
  const gate = await addSlowView(t);
  await start();
  await reachesGate(t);
  await start();
  await clock.asleep(1);
  expect(await history()).toBe("a_total");
  await gate("SELECT pg_advisory_unlock(1)");
  await clock.asleep(2);
  await clock.advance(1000);
  expect(await history()).toBe("a_total slow");
});

test("a refresh cancels itself when DDL waits behind it", async () => {
  const { t, clock, start, history } = await scene({});
  await addSlowView(t);
  const { lines } = await start();
  await reachesGate(t);
  await t.run("ALTER TABLE source ADD COLUMN note text");
  await clock.asleep(1);
  expect(await history()).toBe("slow!");
  expect(lines).toEqual([expect.stringContaining("DDL was waiting")]);
  expect(await t.value("SELECT reason FROM tidemark.refresh_stats")).toContain("DDL was waiting");
});

test("stopping cancels the refresh under way and records no failure", async () => {
  const { t, start, history } = await scene({});
  await addSlowView(t);
  const { lines, stop } = await start();
  await reachesGate(t);
  await stop();
  expect([await history(), lines, await t.run("SELECT FROM tidemark.refresh_backoffs")]).toEqual([
    "",
    [],
    [],
  ]);
});

test("a view whose refresh loses its connection backs off too", async () => {
  const { t, clock, start, history } = await scene({ a: "1 hour" });
  await addSlowView(t);
  await start();
  await reachesGate(t);
  await t.run(`SELECT pg_terminate_backend(pid) ${AT_GATE}`);
  await clock.asleep(1);
  await clock.advance(2000);
  expect(await history()).toBe("slow! a_total");
});
