import { expect, test } from "vitest";
import { logMaintenance } from "../../maintenance/tasks/log-maintenance";
import { ticker } from "../../maintenance/testing/fixtures";
import { ManualClock } from "../../maintenance/testing/manual-clock";
import { insertOrders, type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { dropView } from "../../views/drop";
import { refreshView } from "../../views/refresh";
import { setLogPolicy } from "../policy/policy";
import { rotateStones } from "../purge/step";
import { diagnose } from "./diagnose";
import { repair } from "./repair";

const codes = async (t: LoggedOrders): Promise<string[]> =>
  (await diagnose(t.db)).map((finding) => finding.code);
const triggers = (t: LoggedOrders): Promise<unknown> =>
  t.value("SELECT count(*) FROM pg_trigger WHERE tgname ~ '^tidemark'");

async function repairAll(t: LoggedOrders): Promise<void> {
  for (const finding of await diagnose(t.db)) await repair(t.db, finding);
}

/** `totals` reads amount, and `notes` reads note too. */
async function twoViews(): Promise<LoggedOrders> {
  const t = await loggedOrders();
  await t.run("ALTER TABLE orders ADD note text");
  await t.addView("notes", { query: "SELECT amount, note FROM orders" });
  await t.insert(5);
  return t;
}

test("healthy views have no findings, and looking writes nothing", async () => {
  const t = await twoViews();
  await t.addView("later", { withData: false });
  await t.addView("whole", { refresh: "complete" });
  expect(await t.run("BEGIN READ ONLY; TABLE tidemark.problems")).toEqual([]);
});

test.each([
  ["DROP VIEW notes", ["orphan_view", "orphan_dependency", "unread_columns"], "fast"],
  ["ALTER TABLE orders DROP note CASCADE", ["orphan_view", "orphan_dependency", "unread_columns"], "fast"],
  ["DELETE FROM tidemark.mviews WHERE id = 2", ["unread_columns"], "fast"],
  ["DELETE FROM tidemark.mview_states WHERE view_id = 1", ["no_position"], "complete"],
  ["UPDATE tidemark.mview_states SET position = NULL WHERE view_id = 1", ["no_position"], "complete"],
  ["ALTER TABLE orders DISABLE TRIGGER USER", ["broken_triggers"], "complete"],
  ["DROP TRIGGER tidemark_1_insert ON orders", ["broken_triggers"], "complete"],
  ["DROP FUNCTION tidemark.log_1_capture CASCADE", ["broken_triggers"], "complete"],
  ["DROP TABLE tidemark.log_1", ["damaged_log"], "complete"],
  ["DROP SEQUENCE tidemark.log_1_open", ["damaged_log"], "complete"],
  ["DROP VIEW tidemark.log_1_c1", ["damaged_log"], "complete"],
  ["DROP VIEW tidemark.log_1_table", ["no_position", "no_position", "damaged_log"], "complete"],
  ["SELECT setval('tidemark.log_1_open', 5::bigint << 48); DISCARD PLANS", ["damaged_log"], "complete"],
  ["DROP TABLE tidemark.log_1_stone_1", ["damaged_log"], "complete"],
  ["DROP TABLE tidemark.log_1_stone_0", ["damaged_log"], "complete"],
  ["ALTER TABLE tidemark.log_1 DETACH PARTITION tidemark.log_1_stone_0", ["damaged_log"], "complete"],
  ["TRUNCATE tidemark.log_1", [], "complete"],
  ["DELETE FROM tidemark.log_1", [], "complete"],
  ["DELETE FROM tidemark.log_1_stone_0", [], "complete"],
  ["DELETE FROM tidemark.mlogs", ["stray_log", "outdated_plan", "outdated_plan"], "complete"],
  ["DELETE FROM tidemark.mlog_readers WHERE view_id = 1", ["outdated_plan"], "complete"],
])(
  "after %s it finds %j, and once that is dealt with the view is right and fast",
  async (damage, found, method) => {
    const t = await twoViews();
    await t.run("UPDATE tidemark.mviews SET refresh_method = 'force'");
    await t.run(damage);
    await t.insert(2);
    expect(await codes(t)).toEqual(found);

    await repairAll(t);
    expect(await t.refresh("totals")).toBe(method);
    await t.insert(3);
    expect([await t.refresh("totals"), await t.isRight("totals")]).toEqual(["fast", true]);
    const left = await diagnose(t.db);
    expect(left.filter(({ code, subject }) => code !== "no_position" || subject !== "public.notes")).toEqual(
      [],
    );
  },
);

test.each([
  ["DROP VIEW totals, notes", ["orphan_view", "orphan_view", "unread_log"]],
  ["DROP TABLE orders CASCADE", ["orphan_view", "orphan_view", "orphan_log"]],
  ["UPDATE tidemark.mviews SET refresh_method = 'complete'", ["complete_readers"]],
])("after %s it finds %j, and the repair leaves no log", async (damage, found) => {
  const t = await twoViews();
  await t.run(damage);
  expect(await codes(t)).toEqual(found);
  await repairAll(t);
  const logObjects = await t.value("SELECT count(*) FROM pg_class WHERE relname ~ '^log_\\d'");
  expect([await codes(t), await triggers(t), logObjects]).toEqual([[], 0, 0]);
});

test.each(["ALTER TABLE orders DISABLE TRIGGER USER", "TRUNCATE tidemark.log_1"])(
  "after %s a FAST view is listed until it has been refreshed completely",
  async (damage) => {
    const t = await loggedOrders();
    await t.run(damage);
    await repairAll(t);
    expect(await codes(t)).toEqual(["needs_complete"]);
    await refreshView(t.db, "totals", { method: "complete" });
    expect(await codes(t)).toEqual([]);
  },
);

test("a view does not go on without a stone that was dropped with its rows", async () => {
  const t = await loggedOrders();
  await t.insert(5);
  await t.run("UPDATE tidemark.settings SET log_size_target = 1");
  await rotateStones(t.db, 1, false);
  await t.run("DROP TABLE tidemark.log_1_stone_0");
  await expect(t.refresh("totals")).rejects.toThrow("part of a log that it reads was dropped");
});

test("an object that reuses an orphan's OID or name is named, and never touched", async () => {
  const t = await loggedOrders();
  await t.run(`
    DROP VIEW totals; CREATE VIEW totals AS SELECT 1 AS n; CREATE VIEW heir AS SELECT 2 AS n;
    UPDATE tidemark.mviews SET relation = 'heir'`);
  expect((await diagnose(t.db))[0]?.message).toMatch(
    /OID now belongs to public.heir.*Another object has its name/,
  );
  await expect(t.refresh("heir")).rejects.toThrow("not a Tidemark view");

  await repairAll(t);
  expect(await t.run("TABLE totals UNION ALL TABLE heir")).toEqual([{ n: 1 }, { n: 2 }]);
  expect(await t.value("SELECT detail FROM tidemark.audit WHERE action = 'repair'")).toContain(
    "FROM orders GROUP BY 1",
  );
});

test("a finding that no longer stands is not repaired", async () => {
  const t = await loggedOrders();
  for (const code of ["orphan_view", "stray_log", "damaged_log", "held_log"] as const) {
    expect(await repair(t.db, { code, viewId: 1, logId: 1 })).toBe(false);
  }
  expect(await t.refresh("totals")).toBe("fast");
});

test("Oracle's bug 14158012: table dropped, view dropped, a new table, a dependency with no position", async () => {
  const t = await loggedOrders(["old"]);
  await t.insert(4);
  await t.run("DROP TABLE orders CASCADE; DROP VIEW old; CREATE TABLE orders (amount integer)");
  await t.addView("totals");
  // What Oracle is left with when the new table gets the old one's id.
  await t.run(`
    INSERT INTO tidemark.mlog_readers (view_id, log_id) VALUES (1, 2);
    UPDATE tidemark.mview_states SET position = NULL WHERE view_id = 1`);
  await t.insert(5);

  expect(await refreshView(t.db, "totals")).toMatchObject({ method: "fast", logRows: 5 });
  expect(await t.isRight("totals")).toBe(true);
  expect(await t.purgeByHand()).toMatchObject({ logId: 2, purgedRows: 5 });
  expect(await t.value("SELECT tidemark.maintain()")).toBe(4);
  expect(await codes(t)).toEqual(["needs_rebind", "orphan_log", "orphan_dependency"]);
  await dropView(t.db, "totals");
  await dropView(t.db, "old");
  expect([await codes(t), await triggers(t), await t.run("TABLE tidemark.logs")]).toEqual([[], 0, []]);
});

test("it names the view that holds a large log, the cap, and a transaction in the way", async () => {
  const t = await loggedOrders();
  await t.insert(5000);
  await setLogPolicy(t.db, "orders", { sizeTarget: "100kB", cap: "200kB" });
  const role = await t.createRole();
  await t.run(`GRANT INSERT ON orders TO ${role}`);
  const [{ pid } = {}] = await t.session(role)(`BEGIN; ${insertOrders(1)}; SELECT pg_backend_pid() AS pid`);
  await rotateStones(t.db, 1, false);

  expect(await diagnose(t.db)).toMatchObject([
    {
      code: "held_log",
      message: expect.stringMatching(/^public.totals holds \d+ kB of the log of public.orders/),
    },
    { code: "long_transaction", hint: expect.stringContaining(`pg_terminate_backend(${pid})`) },
    { code: "over_cap", hint: "Refresh or release public.totals." },
  ]);
});

test("the maintenance task shows an orphan for an hour, then cleans the log and keeps the view's query", async () => {
  const t = await twoViews();
  const clock = new ManualClock();
  const { finishRound } = ticker(t, clock, logMaintenance);
  const roundAfter = async (minutes: number): Promise<number> => {
    clock.time += minutes * 60_000;
    return (await finishRound()).purgedRows;
  };
  await t.run("DROP VIEW notes");
  expect([await roundAfter(0), await roundAfter(59), await roundAfter(1)]).toEqual([0, 0, 1]);
  expect([await codes(t), await t.refresh("totals")]).toEqual([["orphan_view"], "fast"]);

  await t.run("DROP VIEW totals");
  expect([await roundAfter(1), await triggers(t)]).toEqual([0, 5]);
  expect([await roundAfter(60), await triggers(t)]).toEqual([1, 0]);
  expect(await t.value("SELECT count(*) FROM tidemark.mviews")).toBe(2);
});
