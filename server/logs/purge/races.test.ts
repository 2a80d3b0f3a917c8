import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Session } from "../../testing/database";
import { insertOrders, type LoggedOrders, loggedOrders, takesTurns } from "../../testing/logged-orders";
import { readPurgeRun } from "./read";
import { runPurge } from "./run";
import { startPurge } from "./start";
import { purgeStep, rotateStones } from "./step";

/** The process id of the session that comes to wait for a lock. */
async function waiter(t: LoggedOrders): Promise<unknown> {
  const find = (): Promise<unknown> =>
    t.value(
      "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
    );
  await expect.poll(find, { timeout: 10_000 }).toBeDefined();
  return find();
}

test("a transaction that starts early and commits after a purge is applied once", async () => {
  const t = await loggedOrders();
  const early = t.session();
  await early(`BEGIN; ${insertOrders(1)}`);
  await t.insert(1);
  await t.refresh("totals");
  expect(await t.purgeByHand()).toMatchObject({ status: "done", purgedRows: 1 });
  await early("COMMIT");
  expect(await t.purgeByHand()).toMatchObject({ purgedRows: 0 });

  expect(await t.refresh("totals")).toBe("fast");
  expect(await t.value("SELECT orders FROM totals")).toBe(2);
});

test.skipIf(takesTurns())("a purge keeps off a log while a first refresh is under way", async () => {
  const t = await loggedOrders();
  await t.addView("newcomer", { withData: false });
  const first = t.session();
  await first("BEGIN; SELECT tidemark.refresh('newcomer')");
  await t.insert(5);
  await t.refresh("totals");

  expect(await purgeStep(t.db, 1)).toMatchObject({ status: "busy", rows: 0 });
  expect(await t.purgeLog()).toBe(0);
  await first("COMMIT");
  expect(await purgeStep(t.db, 1)).toMatchObject({ status: "idle" });
  expect(await t.refresh("newcomer")).toBe("fast");
  expect(await t.isRight("newcomer")).toBe(true);
});

test("a first refresh that meets a purge starts after it", async () => {
  const t = await loggedOrders();
  await t.addView("newcomer", { withData: false });
  await t.insert(5);
  await t.refresh("totals");
  const purger = t.session();
  await purger("BEGIN; SELECT tidemark.purge_log('orders')");
  const refreshing = t.session()("SELECT tidemark.refresh('newcomer')");
  await waiter(t);
  await purger("COMMIT");
  await refreshing;

  await t.insert(2);
  expect(await t.refresh("newcomer")).toBe("fast");
  expect(await t.isRight("newcomer")).toBe(true);
});

test.skipIf(takesTurns())(
  "a purge in a transaction that is left open blocks no writer, refresh or status query",
  async () => {
    const t = await loggedOrders();
    await t.insert(5);
    await t.refresh("totals");
    await rotateStones(t.db, 1, true);
    expect(await t.session()("BEGIN; SELECT tidemark.purge_log('orders')")).toEqual([{ purge_log: 5 }]);

    await t.run("SET lock_timeout = '5s'");
    await t.insert(2);
    expect(await t.refresh("totals")).toBe("fast");
    expect(await t.run("SELECT state FROM tidemark.views")).toEqual([{ state: "fresh" }]);
    expect(await purgeStep(t.db, 1)).toMatchObject({ status: "busy" });
  },
);

test.each(["truncating", "deleting"])(
  "a backend killed while %s leaves ledger and log agreeing",
  async (way) => {
    const t = await loggedOrders();
    await t.run(`UPDATE tidemark.settings SET purge_batch_rows = ${way === "truncating" ? 1 : 10}`);
    for (let stone = 0; stone < 3; stone++) {
      await t.insert(10);
      await t.refresh("totals");
      if (way === "truncating") await rotateStones(t.db, 1, true);
    }
    await t.insert(1);
    // Holds the second step after its rows have gone and its ledger entry is written.
    await t.run(`
    CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE TRIGGER hold AFTER UPDATE ON tidemark.purge_runs FOR EACH ROW WHEN (NEW.purged_rows = 20) EXECUTE FUNCTION hold();
    SELECT pg_advisory_lock(1)`);
    const id = await startPurge(t.db, "orders");
    const failed = expect(runPurge(t.db, id)).rejects.toThrow();
    await t.run(`SELECT pg_terminate_backend(${await waiter(t)})`);
    await failed;

    expect(await readPurgeRun(t.db, id)).toMatchObject({ status: "failed", purgedRows: 10 });
    expect(await t.log()).toMatchObject({ row_count: 21, last_purge_rows: 10 });
    await t.run("DROP TRIGGER hold ON tidemark.purge_runs");
    expect(await t.purgeByHand()).toMatchObject({ status: "done", purgedRows: 20 });
  },
);

test("under concurrent writers, rotation and purges every row is applied once and purged once", async () => {
  const t = await loggedOrders(["totals", "slow"]);
  await t.run("UPDATE tidemark.settings SET log_size_target = 81920, purge_batch_rows = 20");
  const transaction = fc.record({
    rows: fc.integer({ min: 1, max: 9 }),
    holdMs: fc.nat(40),
    fate: fc.nat(5),
  });
  const write = async (session: Session, seed: number): Promise<void> => {
    for (const { rows, holdMs, fate } of await fc.sample(transaction, { seed, numRuns: 120 })) {
      await session(`BEGIN; ${insertOrders(rows)}`);
      await sleep(holdMs);
      await session(`${insertOrders(rows)}; ${fate === 0 ? "ROLLBACK" : "COMMIT"}`);
    }
  };
  let writing = true;
  let purged = 0;
  const repeat = async (pauseMs: number, work: () => Promise<unknown>): Promise<void> => {
    while (writing) await Promise.all([work(), sleep(pauseMs)]);
  };
  const count = (rows: unknown): void => {
    purged += rows as number;
  };
  const [fast, slow, cron] = [t.session(), t.session(), t.session()];
  await Promise.all([
    Promise.all([1, 2, 3].map((seed) => write(t.session(), seed))).finally(() => {
      writing = false;
    }),
    repeat(20, () => fast("SELECT tidemark.refresh('totals')")),
    repeat(150, () => slow("SELECT tidemark.refresh('slow')")),
    repeat(30, async () => count((await purgeStep(t.db, 1)).rows)),
    repeat(70, async () => count((await cron("SELECT tidemark.maintain()"))[0]?.maintain)),
    repeat(90, () => cron("BEGIN; SELECT tidemark.maintain(); ROLLBACK")),
    repeat(100, () => t.run("SELECT * FROM tidemark.logs, tidemark.views")),
  ]);

  expect(purged).toBeGreaterThan(0);
  for (const view of ["totals", "slow"]) {
    expect(await t.refresh(view)).toBe("fast");
    expect(await t.isRight(view)).toBe(true);
  }
  count((await t.purgeByHand()).purgedRows);
  expect(purged).toBe(await t.value("SELECT count(*) FROM orders"));
});
