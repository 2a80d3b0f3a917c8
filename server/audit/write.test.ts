import { expect, test } from "vitest";
import { cancelPurge } from "../logs/purge/cancel";
import { startPurge } from "../logs/purge/start";
import { runRoundsOnce } from "../maintenance/rounds/run-once";
import { loggedOrders } from "../testing/logged-orders";
import { alterView } from "../views/alter";
import { dropView } from "../views/drop";
import { refreshView } from "../views/refresh";
import { setDefaultRetention } from "../views/retention/period";
import { changeStatsLevel } from "../views/statistics/level";

const ENTRIES = "SELECT array_agg(concat_ws(' ', source, action, subject) ORDER BY id) FROM tidemark.audit";
const oldRefreshes = (count) => `
  INSERT INTO tidemark.audit (at, actor, source, action)
  SELECT now(), 'app', 'sql', 'refresh' FROM generate_series(1, ${count})`;
const nextEntryTrims = (id) => `ALTER TABLE tidemark.audit ALTER id RESTART ${id}`;

test("every change is recorded with its source, but not a server's own refresh", async () => {
  const t = await loggedOrders();
  await alterView(t.db, "totals", { targetLag: "30s" });
  await refreshView(t.db, "totals");
  await t.consume(5);
  await t.purgeLog();
  await t.run("SELECT tidemark.set_retention('totals', 7)");
  await setDefaultRetention(t.db, 9);
  await changeStatsLevel(t.db, "totals", "none");
  const run = await startPurge(t.db, "orders");
  await cancelPurge(t.db, run);
  await cancelPurge(t.db, run);
  await runRoundsOnce(t.db);
  await dropView(t.db, "totals");
  expect(await t.value(ENTRIES)).toEqual([
    "server install",
    "server create public.totals",
    "server alter public.totals",
    "sql refresh public.totals",
    "sql purge public.orders",
    "sql retention public.totals",
    "server retention",
    "server statistics level public.totals",
    "server purge public.orders",
    "server cancel purge public.orders",
    "server maintain",
    "server drop public.totals",
  ]);
  expect(await t.value("SELECT detail FROM tidemark.audit WHERE action = 'drop'")).toContain("FROM orders");
});

test("an action that rolls back or is refused leaves no entry", async () => {
  const t = await loggedOrders();
  await t.run("CREATE VIEW reader AS TABLE totals");
  const before = await t.value(ENTRIES);
  await t.run("BEGIN; SELECT tidemark.refresh('totals'), tidemark.set_retention('totals', 7); ROLLBACK");
  await expect(dropView(t.db, "totals")).rejects.toMatchObject({ code: "view_has_dependents" });
  expect(await t.value(ENTRIES)).toEqual(before);
});

test("an application is named by its own role and user, though it may not touch the audit", async () => {
  const t = await loggedOrders();
  const role = await t.createRole();
  await t.run(
    `GRANT USAGE ON SCHEMA tidemark TO ${role}; GRANT EXECUTE ON FUNCTION tidemark.refresh TO ${role}`,
  );
  const app = t.session(role);
  await app("SET tidemark.actor = 'ana'; SELECT tidemark.refresh('totals')");
  expect(await t.run("SELECT actor, source FROM tidemark.audit WHERE action = 'refresh'")).toEqual([
    { actor: `${role} for ana`, source: "sql" },
  ]);
  await expect(app("DELETE FROM tidemark.audit")).rejects.toMatchObject({ code: "42501" });
});

test("frequent refreshes push out only one another", async () => {
  const t = await loggedOrders();
  await t.run(`${oldRefreshes(10_500)}; ${nextEntryTrims(20_000)}`);
  await t.refresh("totals");
  expect(await t.run("SELECT action, count(*) FROM tidemark.audit GROUP BY 1 ORDER BY 1")).toEqual([
    { action: "create", count: 1 },
    { action: "install", count: 1 },
    { action: "refresh", count: 10_000 },
  ]);
  expect(await t.value("SELECT subject FROM tidemark.audit ORDER BY id DESC")).toBe("public.totals");
});

test("refreshes that trim the audit at once neither wait nor fail", async () => {
  const t = await loggedOrders(["a", "b", "c"]);
  await t.run(`${oldRefreshes(10_500)}; SET lock_timeout = '1s'`);
  await t.run(`${nextEntryTrims(20_000)}; ALTER TABLE tidemark.audit ALTER id SET INCREMENT 1000`);
  const [open, old] = [t.session(), t.session()];
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
  await open("BEGIN; SELECT tidemark.refresh('a')");
  await t.refresh("b");
  await open("COMMIT");
  await old("SELECT tidemark.refresh('c'); COMMIT");
  expect(await t.value("SELECT count(subject) FROM tidemark.audit WHERE action = 'refresh'")).toBe(3);
});
