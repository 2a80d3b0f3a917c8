import { expect, test } from "vitest";
import { type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { setLogPolicy, setSystemPolicy } from "../policy/policy";
import { enforceCaps } from "./enforce";

/** About 2 MB of log. */
const ROWS = 25_000;
const FORCE = { refresh: "force", targetLag: null } as const;

const codes = async (t: LoggedOrders): Promise<string[]> =>
  (await enforceCaps(t.db)).map((notice) => notice.code);
const released = (t: LoggedOrders): Promise<unknown> =>
  t.value("SELECT string_agg(subject, ' ' ORDER BY id) FROM tidemark.audit WHERE action = 'release'");

/** `laggard` has read none of the log, which is at this share of its cap. */
async function pressed(
  share: number,
  laggard: Parameters<LoggedOrders["addView"]>[1],
): Promise<LoggedOrders> {
  const t = await loggedOrders();
  await t.addView("laggard", laggard);
  await t.consume(ROWS);
  await setLogPolicy(t.db, "orders", { cap: `${Math.round((await t.log()).bytes / share)} bytes` });
  return t;
}

async function addHeldLog(
  t: LoggedOrders,
  name: string,
  refresh: "fast" | "force",
  rows: number,
): Promise<void> {
  await t.run(`CREATE TABLE ${name} (n integer)`);
  await t.addView(`${name}_sum`, { query: `SELECT sum(n) FROM ${name}`, refresh, targetLag: null });
  await t.run(`INSERT INTO ${name} SELECT generate_series(1, ${rows})`);
}

test("by default a log has a generous cap, which grows with its table and that table's partitions", async () => {
  const t = await loggedOrders([]);
  await t.run(`CREATE TABLE parts (n integer) PARTITION BY RANGE (n); CREATE TABLE part PARTITION OF parts DEFAULT;
               INSERT INTO parts SELECT generate_series(1, 10000)`);
  await t.addView("counted", { query: "SELECT count(*) FROM parts" });
  expect([(await t.log()).size_cap, await t.value("SELECT tidemark.total_cap()")]).toEqual([
    2 ** 30,
    10 * 2 ** 30,
  ]);
  await setSystemPolicy(t.db, { capFloor: "1kB" });
  const half = await t.value("SELECT pg_total_relation_size('part') / 2");
  expect([(await t.log()).size_cap, await t.value("SELECT tidemark.total_cap()")]).toEqual([half, half]);
});

test("near the cap it alerts once, names the laggard, and clears when that has been dealt with", async () => {
  const t = await pressed(0.9, FORCE);
  await t.run("SELECT tidemark.maintain()");
  expect(await enforceCaps(t.db)).toMatchObject([
    { code: "near_cap", subject: "public.orders", hint: "Refresh or release public.laggard." },
  ]);
  expect(await t.log()).toMatchObject({ cap_alert: "near", row_count: ROWS });
  expect(await t.value("SELECT count(*) FROM tidemark.audit WHERE action = 'cap alert'")).toBe(1);

  await t.refresh("laggard");
  await t.purgeByHand();
  expect([await codes(t), (await t.log()).cap_alert]).toEqual([[], null]);
});

test("near the cap maintain() refreshes a laggard that has a target lag", async () => {
  const t = await pressed(0.9, { targetLag: "1 day" });
  await t.run("SELECT tidemark.maintain()");
  expect([await t.isRight("laggard"), await released(t)]).toEqual([true, null]);
});

test("a laggard whose refresh fails there is recorded and backed off, and the purge goes on", async () => {
  const t = await pressed(0.9, { query: "SELECT sum(1 / (amount - 7)) FROM orders", targetLag: "1 day" });
  await addHeldLog(t, "other", "fast", 4);
  await t.refresh("other_sum");
  expect([await t.value("SELECT tidemark.maintain()"), await t.value("SELECT tidemark.maintain()")]).toEqual([
    4, 0,
  ]);
  expect(await t.run("SELECT reason FROM tidemark.refresh_stats WHERE NOT success")).toEqual([
    { reason: expect.stringContaining("division by zero") },
  ]);
});

test("a laggard's refresh that runs out of time does not undo the rest of maintain()", async () => {
  const slow =
    "SELECT sum(length(repeat(md5(amount::text), 2000000 + amount % 2))) FROM orders WHERE amount < 9000";
  const t = await pressed(0.9, { query: slow, targetLag: "1 day" });
  await addHeldLog(t, "other", "force", ROWS);
  await setLogPolicy(t.db, "other", { cap: "1MB" });
  await t.run("SET statement_timeout = '3s'");
  await t.run("SELECT tidemark.maintain()");
  expect(await released(t)).toBe("public.other_sum");
  expect(await t.value("SELECT error_code FROM tidemark.refresh_stats WHERE NOT success")).toBe("57014");
});

test.each([
  ["its cap was lifted", (t) => setLogPolicy(t.db, "orders", { cap: "none" })],
  ["it has shrunk since", (t) => t.refresh("laggard").then(t.purgeByHand)],
])("an old alert does not override a log's minimum retention when %s", async (_, relieve) => {
  const t = await pressed(1.5, { refresh: "fast", targetLag: null });
  await setLogPolicy(t.db, "orders", { minRetention: "2h" });
  expect(await codes(t)).toEqual(["over_cap"]);
  await relieve(t);
  await t.consume(7);
  await t.refresh("laggard");
  expect(await t.purgeByHand()).toMatchObject({ purgedRows: 0 });
});

test("past the cap maintain() releases a FORCE view and returns the space, whatever the policy", async () => {
  const t = await pressed(1.5, FORCE);
  await setLogPolicy(t.db, "orders", { purge: "manual", minRetention: "1 day" });
  await expect.poll(() => t.run("SELECT tidemark.maintain()").then(t.logRows), { timeout: 30_000 }).toBe(0);
  expect(await released(t)).toBe("public.laggard");
  expect(await t.value("SELECT state_reason FROM tidemark.views WHERE name = 'public.laggard'")).toMatch(
    /released because it held .* of the log of public.orders, whose cap is/,
  );
  expect([await t.refresh("laggard"), await t.isRight("laggard")]).toEqual(["complete", true]);
  expect([await t.refresh("totals"), await codes(t)]).toEqual(["fast", []]);
});

test("a FAST view is never released by the cap, nor is a current view in its place", async () => {
  const t = await pressed(1.5, { refresh: "fast", targetLag: null });
  await t.addView("current", FORCE);
  await t.insert(5);
  expect([await codes(t), await released(t)]).toEqual([["over_cap"], null]);
});

test("a view that is being refreshed is left to its refresh", async () => {
  const t = await pressed(1.5, FORCE);
  await t.session()("BEGIN; SELECT tidemark.refresh('laggard')");
  expect(await codes(t)).toEqual(["over_cap"]);
});

test("the space of deleted rows releases nobody", async () => {
  const t = await pressed(1.5, FORCE);
  await setLogPolicy(t.db, "orders", { reclaim: "delete" });
  await t.refresh("laggard");
  await t.insert(5);
  await t.purgeByHand();
  expect([await codes(t), await released(t)]).toEqual([["over_cap"], null]);
});

test("an exempt log has no cap, and does not count towards the budget", async () => {
  const t = await pressed(1.5, FORCE);
  await addHeldLog(t, "small", "force", 5);
  await setLogPolicy(t.db, "orders", { cap: "none" });
  await setSystemPolicy(t.db, { totalCap: "1MB" });
  expect(await codes(t)).toEqual([]);
});

test("over the total budget the views that hold most are released, until the rest fit", async () => {
  const t = await loggedOrders([]);
  await addHeldLog(t, "a", "force", ROWS / 2);
  await addHeldLog(t, "b", "force", ROWS * 2);
  await addHeldLog(t, "c", "force", ROWS);
  await setSystemPolicy(t.db, { totalCap: "2MB" });
  await enforceCaps(t.db);
  expect(await released(t)).toBe("public.b_sum public.c_sum");
});

test("no view is released for a budget that FAST views exceed anyway", async () => {
  const t = await loggedOrders([]);
  await addHeldLog(t, "a", "fast", ROWS);
  await addHeldLog(t, "b", "force", 100);
  await setSystemPolicy(t.db, { totalCap: "1MB" });
  expect(await enforceCaps(t.db)).toMatchObject([
    { code: "over_cap", message: expect.stringMatching(/together.*a_sum holds/) },
  ]);
});
