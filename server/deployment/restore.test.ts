import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { requireCatalog } from "../catalog/status";
import { scratchFolder } from "../cli/testing/cli";
import { disconnect } from "../database/connect";
import { diagnose } from "../logs/doctor/diagnose";
import { runPurge } from "../logs/purge/run";
import { startPurge } from "../logs/purge/start";
import { startTestCluster, type TestCluster } from "../testing/cluster";
import { openDatabase, runOnce, testDatabase } from "../testing/database";
import { postgresProgram, psql } from "../testing/programs";
import { SPENDING } from "../testing/real-time";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../testing/shop";
import { expectEqualsQuery, refreshAndCompare } from "../testing/views";
import { upgrade } from "../upgrade/upgrade";
import { createView } from "../views/create";
import { refreshView } from "../views/refresh";

let other: TestCluster;
beforeAll(async () => {
  other = await startTestCluster();
});
afterAll(() => other.remove());

/** A restore closes the gap that a dropped column left, which renumbers the others. */
const WITH_GAP = SHOP.replace("orders (id int,", "orders (gap int, id int,").replace(
  "INSERT INTO customers",
  "ALTER TABLE orders DROP gap; INSERT INTO customers",
);
const RAILS = ["--schema-only", "--no-privileges", "--no-owner", "--exclude-table=tidemark.log_*_stone_*"];

const LIVE = { name: "live", query: SPENDING, realTime: true };

const check = (run, method = "fast") => refreshAndCompare(run, "sales", "TABLE expected", method);
const dump = async (...args) => (await postgresProgram("pg_dump", args)).replace(/^\\(un)?restrict .*/gm, "");

async function restore(script) {
  const restored = await testDatabase({ installed: false, server: other.url() });
  await psql(restored.url, script);
  return restored;
}

test.each(["commit-scn", "timestamp"] as const)(
  "a dump with changes pending in a %s log, restored to a new cluster, takes writes and rebuilds once",
  async (log) => {
    const source = await shop({ log, refresh: "fast" }, WITH_GAP);
    await createView(source.db, LIVE);
    await source.run(NEW_ORDER);
    const withoutLogs = log === "timestamp" ? ["--exclude-table-data=tidemark.log_*_stone_*"] : [];
    const { run, value } = await restore(await dump(...withoutLogs, source.url));

    await expectEqualsQuery(run, "live", SPENDING);
    await run(everyKindOfWrite());
    await expectEqualsQuery(run, "live", SPENDING);
    expect(await value("SELECT count(*) FROM sales")).toBe(3);
    expect(await run("SELECT method, reason FROM tidemark.refresh('sales')")).toEqual([
      { method: "complete", reason: expect.stringContaining("the database was restored") },
    ]);
    await expectEqualsQuery(run, "sales", "TABLE expected");
    await run(everyKindOfWrite());
    await run("SELECT tidemark.maintain()");
    await expectEqualsQuery(run, "live", SPENDING);
    await check(run);
  },
);

test("a parallel pg_restore over the dump's own database takes a view on a view back with its tables", async () => {
  const { db, url, run } = await shop({ query: "SELECT count(*), sum(total) FROM orders" });
  await createView(db, { name: "doubled", query: "SELECT 2 * sum AS sum FROM sales" });
  await run(NEW_ORDER);
  const file = path.join(scratchFolder(), "shop.dump");
  await dump("--format=custom", "--file", file, url);
  await run(`${everyKindOfWrite()}; SELECT tidemark.refresh('doubled', nested => true)`);
  await postgresProgram("pg_restore", ["--clean", "--jobs=2", "--exit-on-error", "--dbname", url, file]);

  for (const method of ["complete", "fast"]) {
    await run(everyKindOfWrite());
    expect(await refreshView(db, "doubled", { nested: true })).toMatchObject({ method });
    await expectEqualsQuery(run, "doubled", "SELECT 2 * sum FROM expected");
  }
});

test.each([
  ["plain", ["--schema-only"]],
  ["as Rails makes it", RAILS],
])("after a schema-only restore, %s, writes work at once and install repairs the rest", async (_, flags) => {
  const source = await shop({ refresh: "fast", targetLag: "42s", uniqueIndexes: ["region"] }, WITH_GAP);
  await createView(source.db, { name: '"Top"', query: "SELECT region FROM sales ORDER BY spent DESC" });
  await createView(source.db, { name: "ids", query: "SELECT id FROM orders", refresh: "complete" });
  await createView(source.db, LIVE);
  const settings = `SELECT tidemark.view_name(id), query, refresh_method, target_lag::text, pinned_settings, order_by,
    (SELECT count(*) FROM pg_index WHERE indrelid = format('tidemark.v%s_result', id)::regclass AND indisunique)
    FROM tidemark.mviews ORDER BY id`;
  const { db, run, value } = await restore(await dump(...flags, source.url));
  await run(`INSERT INTO customers VALUES (5, 'north'); ${everyKindOfWrite()}`);
  await expect(requireCatalog(db)).rejects.toMatchObject({
    hint: expect.stringContaining("tidemark install"),
  });

  expect(await upgrade(db)).toMatchObject({
    recovered: ["public.sales", 'public."Top"', "public.ids", "public.live"],
    failed: [],
  });
  expect(await run(settings)).toEqual(await source.run(settings));
  await expectEqualsQuery(run, '"Top"', "SELECT region FROM expected");
  await run(everyKindOfWrite());
  await check(run);
  await expectEqualsQuery(run, "live", SPENDING);
  await createView(db, { name: "later", query: "SELECT note FROM orders" });
  expect(await diagnose(db)).toEqual([]);
  expect(await value("SELECT has_function_privilege('public', 'tidemark.maintain()', 'EXECUTE')")).toBe(
    false,
  );
});

test("a schema-only dump without comments gives views their pinned settings back", async () => {
  const source = await shop();
  const { db, run, value } = await restore(await dump(...RAILS, "--no-comments", source.url));
  expect(await upgrade(db)).toMatchObject({ recovered: ["public.sales"], failed: [] });
  const pinned = "SELECT pinned_settings FROM tidemark.mviews";
  expect(await value(pinned)).toEqual(await source.value(pinned));
  await run(`INSERT INTO customers VALUES (5, 'north'); ${everyKindOfWrite()}`);
  await check(run);
});

test("refreshes and the rotation of stones do not change the application's dump", async () => {
  const { db, url, run, value } = await shop();
  const before = await dump(...RAILS, url);
  const stones = await value("SELECT count(*) FROM tidemark.stones");
  await run(everyKindOfWrite());
  await run("SELECT tidemark.refresh('sales')");
  await runPurge(db, await startPurge(db, "orders"));
  await run("SELECT tidemark.refresh('sales', 'complete')");
  expect(await value("SELECT count(*) FROM tidemark.stones")).toBeGreaterThan(stones);
  expect(await dump(...RAILS, url)).toBe(before);
});

test("a database made from a template goes on fast from the changes that were pending", async () => {
  const { db, name, run } = await shop({}, SHOP, other.url());
  await run(NEW_ORDER);
  await disconnect(db);
  await runOnce(
    other.url(),
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}'`,
  );
  await runOnce(other.url(), `CREATE DATABASE copy OWNER dba TEMPLATE ${name}`);
  const copy = openDatabase(other.url(), "copy");
  await copy.run(everyKindOfWrite());
  expect(await check(copy.run)).toMatchObject({ log_rows: 8 });
});
