import { describe, expect, test } from "vitest";
import { addLag } from "../../maintenance/testing/sample-views";
import { AT_GATE, closeGate, OPEN_GATE, reachGate, scene } from "../../maintenance/testing/scheduler";
import { testDatabase } from "../../testing/database";
import { expectEqualsQuery } from "../../testing/views";
import { rowsReadBy } from "../../workloads/scaling/rows-read";
import { createView } from "../create";
import { refreshViews } from "../refresh";
import { verifyView } from "../verify";

const JOIN = `SELECT c.name, i.id FROM customers c JOIN orders o ON o.customer_id = c.id
  JOIN items i ON i.order_id = o.id WHERE c.id <= 100`;
const UNTENDED = "WITH (autovacuum_enabled = off)";

const plain = (name, columns) => `CREATE TABLE ${name} (id int PRIMARY KEY, ${columns}) ${UNTENDED}`;
const partitioned = (name, columns) => `
  CREATE TABLE ${name} (id int PRIMARY KEY, ${columns}) PARTITION BY RANGE (id);
  CREATE TABLE ${name}_old PARTITION OF ${name} FOR VALUES FROM (0) TO (15000) ${UNTENDED};
  CREATE TABLE ${name}_new PARTITION OF ${name} DEFAULT ${UNTENDED}`;
const load = (last, first = 1) => `
  INSERT INTO orders SELECT n, n / 5 FROM generate_series(${first}, ${last}) n;
  INSERT INTO items SELECT n, n FROM generate_series(${first}, ${last}) n`;

/** With PostgreSQL's own planner costs, unlike the short mode of the scaling tests. */
async function shop(setup, { table = plain, query = JOIN } = {}) {
  const t = await testDatabase();
  await t.run(`
    ${plain("customers", "name text")}; ${table("orders", "customer_id int")}; ${table("items", "order_id int")};
    CREATE INDEX ON orders (customer_id); CREATE INDEX ON items (order_id);
    INSERT INTO customers SELECT n, 'name' FROM generate_series(1, 100) n; ${setup}`);
  await createView(t.db, { name: "v", query, refresh: "fast" });
  const refresh = () => t.run("SELECT tidemark.refresh('v')");
  async function rowsReadForTwo() {
    await t.run("UPDATE customers SET name = name || '!' WHERE id IN (20, 21)");
    const { orders, items } = await rowsReadBy(t.run, refresh);
    await expectEqualsQuery(t.run, "v", query);
    return orders + items;
  }
  const analyses = () =>
    t.value(
      "SELECT jsonb_object_agg(relname, analyze_count) FROM pg_stat_user_tables WHERE schemaname = 'public'",
    );
  return { ...t, refresh, rowsReadForTwo, analyses };
}

test.each([
  ["were never analysed", plain, load(30_000)],
  [
    "were indexed after loading and never analysed",
    plain,
    `${load(30_000)}; REINDEX TABLE orders; REINDEX TABLE items`,
  ],
  ["are partitioned and were never analysed", partitioned, load(30_000)],
])("a two-row refresh scans no tables that %s", async (_, table, setup) => {
  const t = await shop(setup, { table });
  expect(await t.rowsReadForTwo()).toBeLessThan(1000);
});

test.each([
  ["plain", plain],
  ["partitioned", partitioned],
])(
  "a two-row refresh scans no %s tables that were analysed when all their keys were alike",
  async (_, table) => {
    const t = await shop(
      `INSERT INTO orders SELECT n, 0 FROM generate_series(1, 50) n;
     INSERT INTO items SELECT n, 0 FROM generate_series(1, 50) n; ANALYZE orders, items`,
      { table },
    );
    await t.run(load(30_000, 51));
    await t.refresh();
    expect(await t.rowsReadForTwo()).toBeLessThan(1000);
  },
);

test("verifying a view analyses nothing", async () => {
  const t = await shop("");
  await t.run(load(30_000));
  expect(await verifyView(t.db, "v")).toMatchObject({ equal: true });
  expect(await t.analyses()).toEqual({ customers: 0, orders: 0, items: 0 });
});

test("each partition is analysed once it has ten pages", async () => {
  const t = await shop(`${load(3000)}; ${load(15_800, 15_000)}`, { table: partitioned });
  expect(await t.analyses()).toMatchObject({ orders: 0, orders_old: 1, orders_new: 0 });
});

test("a table is analysed once, and a small one never", async () => {
  const t = await shop(load(30_000));
  await t.rowsReadForTwo();
  await t.run("SELECT tidemark.refresh('v', 'complete')");
  expect(await t.analyses()).toEqual({ customers: 0, orders: 1, items: 1 });
});

test("a table that was loaded again is analysed again, though indexing has hidden its growth", async () => {
  const t = await shop(`${load(30_000)}; ANALYZE orders, items`);
  await t.run("SELECT pg_stat_force_next_flush()");
  await t.refresh();
  const before = await t.analyses();
  await t.run(
    "TRUNCATE items; INSERT INTO items SELECT n, 0 FROM generate_series(1, 110000) n; REINDEX TABLE items",
  );
  await t.run("SELECT pg_stat_force_next_flush()");
  await t.run("SELECT tidemark.refresh('v', 'complete')");
  expect(await t.analyses()).toEqual({ ...before, items: before.items + 1 });
});

test("a view that needs only the log leaves the table's statistics alone", async () => {
  const t = await shop(load(30_000), { query: "SELECT customer_id, sum(id) FROM orders GROUP BY 1" });
  expect(await t.analyses()).toEqual({ customers: 0, orders: 0, items: 0 });
});

test("a table that cannot be analysed now fails and delays no refresh, and a later one analyses it", async () => {
  const t = await shop(`
    CREATE FUNCTION fickle(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql
    AS 'BEGIN RETURN n / (current_setting(''application_name'') <> ''broken'')::int; END';
    CREATE INDEX ON items (fickle(id))`);
  await t.run(load(30_000));
  const vacuum = t.session();
  await vacuum("BEGIN; LOCK orders IN SHARE UPDATE EXCLUSIVE MODE");
  await t.run("SET application_name = broken");
  await t.refresh();
  await expectEqualsQuery(t.run, "v", JOIN);
  expect(await t.analyses()).toEqual({ customers: 0, orders: 0, items: 0 });

  await vacuum("COMMIT");
  await t.run("RESET application_name");
  await t.refresh();
  expect(await t.analyses()).toEqual({ customers: 0, orders: 1, items: 1 });
});

test("a table that somebody is loading is left alone until they have committed", async () => {
  const t = await shop("");
  await t.run(load(3000));
  const loader = t.session();
  await loader(`BEGIN; ${load(30_000, 3001)}`);
  await t.refresh();
  expect(await t.analyses()).toEqual({ customers: 0, orders: 0, items: 0 });
  await loader("COMMIT");
  await t.refresh();
  expect(await t.rowsReadForTwo()).toBeLessThan(1000);
});

test("a load that was rolled back does not get its table recorded as empty", async () => {
  const t = await shop("");
  await t.run(`BEGIN; ${load(30_000)}; ROLLBACK`);
  await t.refresh();
  expect(await t.analyses()).toEqual({ customers: 0, orders: 0, items: 0 });
});

test("until it commits, a refresh holds only a reader's lock, and if it rolls back it has analysed nothing", async () => {
  const t = await shop("");
  await t.run(load(30_000));
  await t.run("BEGIN; SELECT tidemark.refresh('v')");
  await t.session()("BEGIN; LOCK orders, items IN EXCLUSIVE MODE NOWAIT; COMMIT");
  await t.run("ROLLBACK");
  expect(await t.analyses()).toEqual({ customers: 0, orders: 0, items: 0 });
});

test.each([
  "ALTER TABLE orders ADD note text",
  "INSERT INTO notes VALUES (1)",
  "SELECT FROM notes FOR UPDATE",
  "DROP TABLE notes",
  "LOCK v",
])("the commit of a transaction that also ran %s is not prolonged by analysing", async (work) => {
  const t = await shop("CREATE TABLE notes (id int)");
  await t.run(load(3000));
  await t.run(`BEGIN; SELECT tidemark.refresh('v'); ${work}; COMMIT`);
  expect(await t.analyses()).toMatchObject({ orders: 0, items: 0 });
  await t.refresh();
  expect(await t.analyses()).toMatchObject({ orders: 1, items: 1 });
});

test.each([
  ["a join", { query: JOIN }],
  ["a real-time join", { query: JOIN, realTime: true }],
  [
    "groups of groups",
    {
      query: `SELECT n, max(id) FROM (SELECT count(*) AS n, max(id) AS id FROM (${JOIN}) j GROUP BY name) g GROUP BY 1`,
    },
  ],
])("the first refresh of %s analyses what was loaded since it was created empty", async (_, view) => {
  const t = await shop("");
  await createView(t.db, { name: "w", withData: false, ...view });
  await t.run(load(3000));
  await t.run("SELECT tidemark.refresh('w')");
  expect(await t.analyses()).toEqual({ customers: 0, orders: 1, items: 1 });
});

test("a serializable reader does not keep a table from being analysed", async () => {
  const t = await shop("");
  await t.run(load(3000));
  await t.session()(
    "BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT count(*) FROM orders; SELECT FROM items WHERE id = 5",
  );
  await t.refresh();
  expect(await t.analyses()).toEqual({ customers: 0, orders: 1, items: 1 });
});

test("a partition whose own policy fails when it is read directly fails no refresh", async () => {
  const t = await shop("", { table: partitioned });
  await t.run(`ALTER TABLE orders_old ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
               CREATE POLICY tenant ON orders_old USING (customer_id = current_setting('app.tenant')::int); ${load(3000)}`);
  await t.run("SELECT tidemark.refresh('v', 'complete')");
  await expectEqualsQuery(t.run, "v", JOIN);
  expect(await t.analyses()).toMatchObject({ orders_old: 0, items_old: 1 });
});

describe("a slow ANALYZE", () => {
  /** Both tables are due, and analysing the one named waits at a gate. The log of `orders` comes first. */
  async function gatedShop(table) {
    const t = await shop(`
      CREATE FUNCTION gated(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql SET lock_timeout = 0
      AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN n; END';
      CREATE INDEX ON ${table} (gated(id))`);
    await t.run(load(3000));
    const gate = await closeGate(t);
    const analysed = () =>
      t.value(
        "SELECT array_agg(DISTINCT tablename::text) FROM pg_stats WHERE tablename IN ('orders', 'items')",
      );
    return { ...t, analysed, open: () => gate(OPEN_GATE) };
  }

  test("that is cancelled at the commit undoes neither the refresh nor another table's statistics", async () => {
    const t = await gatedShop("items");
    const refreshing = t.session()("SELECT tidemark.refresh('v')");
    await reachGate(t);
    await t.run(`SELECT pg_cancel_backend(pid) ${AT_GATE}`);
    await refreshing;
    await expectEqualsQuery(t.run, "v", JOIN);
    expect(await t.analysed()).toEqual(["orders"]);
  });

  test("gives way to DDL, and undoes neither the refresh nor another table's statistics", async () => {
    const t = await gatedShop("items");
    const refreshing = refreshViews(t.db, ["v"]);
    await reachGate(t);
    await t.run("ALTER TABLE customers ADD note text");
    await refreshing;
    await expectEqualsQuery(t.run, "v", JOIN);
    expect(await t.analysed()).toEqual(["orders"]);
  });

  test("leaves the other tables to the next refresh", async () => {
    const t = await gatedShop("orders");
    const refreshing = t.session()("SELECT tidemark.refresh('v')");
    await reachGate(t);
    await t.run("SELECT pg_sleep(1)");
    await t.open();
    await refreshing;
    expect(await t.analysed()).toEqual(["orders"]);
    await t.refresh();
    expect(await t.analysed()).toEqual(["items", "orders"]);
  });

  test("is not ended by the scheduler's timeout", async () => {
    const t = await gatedShop("orders");
    await t.run("UPDATE tidemark.settings SET refresh_timeout_ms = 2000");
    await t.run("DELETE FROM customers WHERE id = 1");
    await addLag(t, "customers", "1 day");
    const s = await scene({}, t);
    const server = await s.start();
    await reachGate(t);
    await t.run("SELECT pg_sleep(2)");
    await t.open();
    await server.settled();
    expect(await s.history()).toBe("v");
    expect(await t.analysed()).toEqual(["orders"]);
  });
});

test("views that are refreshed together analyse a table once", async () => {
  const t = await shop(load(3000));
  await createView(t.db, { name: "w", query: JOIN });
  await t.run(`TRUNCATE items; INSERT INTO items SELECT n, 0 FROM generate_series(1, 110000) n;
               SELECT pg_stat_force_next_flush()`);
  await refreshViews(t.db, ["v", "w"], { method: "force" });
  expect(await t.analyses()).toEqual({ customers: 0, orders: 1, items: 2 });
});

test("a table whose statistics are switched off is not analysed", async () => {
  const t = await shop(`ALTER TABLE items ALTER id SET STATISTICS 0, ALTER order_id SET STATISTICS 0;
                        ${load(3000)}; REINDEX TABLE items`);
  expect(await t.analyses()).toEqual({ customers: 0, orders: 1, items: 0 });
});

test("a role that may only refresh has the tables analysed too", async () => {
  const t = await shop("");
  const role = await t.createRole();
  await t.run(
    `${load(30_000)}; GRANT USAGE ON SCHEMA tidemark TO ${role}; GRANT EXECUTE ON FUNCTION tidemark.refresh TO ${role}`,
  );
  await t.session(role)("SELECT FROM tidemark.refresh('v')");
  expect(await t.analyses()).toEqual({ customers: 0, orders: 1, items: 1 });
});
