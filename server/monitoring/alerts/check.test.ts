import { expect, test } from "vitest";
import { runRoundsOnce } from "../../maintenance/rounds/run-once";
import { addHistory, forbidDeletes } from "../../maintenance/testing/fixtures";
import { ManualClock } from "../../maintenance/testing/manual-clock";
import { loggedOrders } from "../../testing/logged-orders";
import { alterView } from "../../views/alter";
import { refreshView } from "../../views/refresh";
import { verifyNext } from "../verify/job";
import { setVerifyEvery } from "../verify/schedule";
import { checkAlerts, handOver } from "./check";

const HEARTBEAT = `INSERT INTO tidemark.heartbeats (id, host, pid, load, seen_at)
  VALUES (gen_random_uuid(), 'here', 1, 'idle', now() + interval '1 hour')`;

async function watched(views?: string[]) {
  const t = await loggedOrders(views);
  const clock = new ManualClock();
  const context = { db: t.db, clock };
  /** The conditions that a check a minute later finds. */
  const found = async () => {
    clock.time += 60_000;
    await checkAlerts(context, "one");
    return t.value(
      "SELECT ARRAY(SELECT trim(kind || ' ' || subject) FROM tidemark.alerts WHERE clear_since IS NULL ORDER BY 1)",
    );
  };
  return { ...t, clock, context, found };
}

test("each kind of trouble is found, and is gone once it is mended", async () => {
  const t = await watched(["late", "failing", "wrong"]);
  await t.addView("doubled", { uniqueIndexes: ["orders"] });
  await t.run(HEARTBEAT);
  expect(await t.found()).toEqual([]);

  await t.run("INSERT INTO orders VALUES (1), (2); UPDATE tidemark.log_1 SET at = at - interval '2 minutes'");
  await alterView(t.db, "late", { targetLag: "1 min" });
  await refreshView(t.db, "doubled").catch(() => {});
  await t.run("SELECT tidemark.record_failure(2, NULL, '53100', 'disk full', 1)");
  await t.refresh("wrong");
  await t.run("DELETE FROM tidemark.v3_result WHERE o1 = 1");
  await setVerifyEvery(t.db, "wrong", "1 min");
  await verifyNext(t.context);
  await addHistory(t, 1, 1, "1 year");
  await forbidDeletes(t, "tidemark.refresh_stats");
  await runRoundsOnce(t.db);
  await t.run(
    "UPDATE tidemark.settings SET cap_floor = 1, cap_ratio = 0; SELECT tidemark.save_alerts(); DELETE FROM tidemark.heartbeats",
  );
  expect(await t.found()).toEqual([
    "lag_past_target public.late",
    "log_near_cap public.orders",
    "refresh_failed public.failing",
    "round_failed statistics_retention",
    "scheduler_silent",
    "verify_difference public.wrong",
    "view_unusable public.doubled",
  ]);
  expect(await t.value("SELECT message FROM tidemark.alerts WHERE kind = 'view_unusable'")).toMatch(
    /[^.]\.$/,
  );

  await t.run(`${HEARTBEAT}; DROP FUNCTION forbid CASCADE; DELETE FROM orders WHERE amount = 2;
    UPDATE tidemark.settings SET cap_floor = DEFAULT, default_stats_level = 'none'`);
  for (const view of ["late", "failing", "wrong", "doubled"])
    await refreshView(t.db, view, { method: "complete" });
  await verifyNext(t.context);
  await runRoundsOnce(t.db);
  expect(await t.found()).toEqual([]);
});

test("a condition that cannot be read is not taken for resolved, and the rest are still checked", async () => {
  const t = await watched();
  expect(await t.found()).toEqual(["scheduler_silent"]);
  await t.run("SELECT tidemark.record_failure(1, NULL, '53100', 'disk full', 1)");
  await t.session()(`BEGIN; LOCK tidemark.heartbeats`);
  expect(await t.found()).toEqual(["refresh_failed public.totals", "scheduler_silent"]);
});

test("one server keeps the watch, and another takes it when that one stops", async () => {
  const t = await watched([]);
  const checks = async (server, afterMs) => {
    t.clock.time += afterMs;
    return (await checkAlerts(t.context, server)) !== undefined;
  };
  expect([await checks("one", 0), await checks("two", 11_000), await checks("one", 0)]).toEqual([
    true,
    false,
    true,
  ]);
  expect([await checks("two", 31_000), await checks("one", 11_000)]).toEqual([true, false]);
  await handOver(t.db, "two");
  expect(await checks("one", 0)).toBe(true);
});
