import { describe, expect, onTestFinished, test } from "vitest";
import { startTestCluster } from "../../testing/cluster";
import { readSales, realTimeShop, SPENDING } from "../../testing/real-time";
import { everyKindOfWrite, NEW_ORDER, SALES, SHOP } from "../../testing/shop";
import { standbyOf } from "../../testing/standby";

describe.each([
  ["merge", SPENDING, "commit-scn"],
  ["delta", SALES, "commit-scn"],
  ["merge", SPENDING, "timestamp"],
])("read by %s", (way, query, log) => {
  test(`a SELECT has every commit and the reader's own writes, and writes nothing (${log} log)`, async () => {
    const { run, value, session, read, check } = await realTimeShop({ query, log });
    expect(await read()).toBe("stored");
    const other = session();
    await other(`BEGIN; ${everyKindOfWrite()}`);
    expect(await read()).toBe("stored");
    expect(await read(other)).toBe(way);
    await run(NEW_ORDER);
    await check();
    await other("SAVEPOINT s; DELETE FROM orders WHERE customer_id = 3");
    expect(await read(other)).toBe(way);
    await other("ROLLBACK TO s; SELECT tidemark.refresh('sales')");
    expect(await read(other)).toBe("stored");
    await other("UPDATE orders SET discount = 0 WHERE customer_id = 3; COMMIT");

    await run("BEGIN READ ONLY");
    expect(await read()).toBe(way);
    expect(await value("SELECT pg_current_xact_id_if_assigned()")).toBeNull();
  });
});

test("a standby gives the answer for what it has replayed, open transactions left out", async () => {
  const primary = await startTestCluster();
  onTestFinished(primary.remove);
  const database = await realTimeShop({ query: SPENDING }, SHOP, primary.url());
  const standby = await standbyOf(primary, database);
  const open = database.session();
  await open(`BEGIN; ${everyKindOfWrite()}`);
  await database.run(NEW_ORDER);
  await standby.catchUp();
  expect(await readSales(standby.run)).toBe("merge");
  await database.check();
  await standby.catchUp();
  expect(await readSales(standby.run)).toBe("stored");
  await open("COMMIT");
  await standby.catchUp();
  await standby.run("SET extra_float_digits = 0");
  expect(await readSales(standby.run)).toBe("delta");
});

test("an old snapshot whose pending rows were truncated away runs the query", async () => {
  const { run, value, session, read, check } = await realTimeShop({ query: SPENDING });
  await run(everyKindOfWrite());
  const old = session();
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM customers");
  await run(NEW_ORDER);
  await check();
  await run(`SELECT setval('tidemark.log_1_open', 1::bigint << 48), tidemark.seal_stone(1, 0::smallint);
    UPDATE tidemark.stones SET waiting_since = now() - interval '1 minute'`);
  await check();
  await run("SELECT tidemark.purge_log('orders')");
  expect(await value("SELECT pg_relation_size('tidemark.log_1_stone_0')")).toBe(0);
  expect(await read(old)).toBe("query: the log of public.orders was purged after this snapshot was taken");
});

test("SERIALIZABLE runs the query, and takes no predicate lock on a log", async () => {
  const { run, read } = await realTimeShop({ query: SPENDING });
  await run(NEW_ORDER);
  await run("BEGIN ISOLATION LEVEL SERIALIZABLE");
  expect(await read()).toMatch(/^query: reading a log at SERIALIZABLE/);
  expect(
    await run("SELECT FROM pg_locks WHERE mode = 'SIReadLock' AND relation::regclass::text ~ 'log_1'"),
  ).toEqual([]);
});

test("a trigger sees rows that have changed but are not logged yet", async () => {
  const { run } = await realTimeShop({ query: SPENDING });
  await run(`CREATE TABLE seen (orders numeric);
    CREATE FUNCTION look() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN INSERT INTO seen SELECT sum(orders) FROM sales; RETURN NULL; END';
    CREATE TRIGGER look AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION look()`);
  await run(NEW_ORDER);
  expect(await run("TABLE seen")).toEqual([{ orders: "41" }]);
});

test.each([
  ["TRUNCATE orders", "was truncated"],
  ["ALTER TABLE orders DISABLE TRIGGER USER", "triggers"],
  ["SELECT tidemark.release('sales')", "released"],
  ["SELECT tidemark.stop_capture()", "stopped"],
])("after %s it runs the query, even from a prepared statement", async (change, reason) => {
  const { run, read } = await realTimeShop({ query: SPENDING });
  await run(
    "SET plan_cache_mode = force_generic_plan; PREPARE total AS SELECT sum(spent) FROM sales; EXECUTE total",
  );
  await run(change);
  await run(NEW_ORDER);
  expect(await run("EXECUTE total")).toEqual(await run("SELECT sum(spent) FROM expected"));
  expect(await read()).toMatch(new RegExp(`^query: .*${reason}`));
});

test("a reader in another time zone gets the view's days", async () => {
  const { run, session, read } = await realTimeShop(
    { query: "SELECT at::date::text AS day, count(*) AS visits FROM visits GROUP BY 1" },
    "CREATE TABLE visits (at timestamptz)",
  );
  await run(
    "INSERT INTO visits SELECT timestamptz '2020-01-01' + n * interval '1 hour' FROM generate_series(1, 30) n",
  );
  const abroad = session();
  await abroad("SET TimeZone = 'Pacific/Auckland'; SET DateStyle = German");
  const days = "TABLE sales ORDER BY 1";
  expect(await read()).toBe("merge");
  expect(await abroad(days)).toEqual(await run(days));
  await abroad("BEGIN ISOLATION LEVEL SERIALIZABLE");
  expect(await abroad(days)).toEqual(await run(days));
});

test("a rolling window moves with the reader's clock, with nothing pending", async () => {
  const { run, value, check } = await realTimeShop(
    { query: "SELECT count(*) FROM visits WHERE at > now()" },
    "CREATE TABLE visits (at timestamptz)",
  );
  await run("BEGIN; INSERT INTO visits VALUES (now() + interval '1 microsecond')");
  await check();
  expect(await value("TABLE sales")).toBe(0);
  expect(await value("SELECT o1 FROM tidemark.v1_result")).toBe(1);
});

test.each([
  ["SELECT id, 100 / discount AS share FROM orders WHERE id > 40", "merge"],
  [
    "SELECT o.id FROM orders o JOIN customers c ON c.id = o.customer_id AND 10 / (o.discount - c.id) > 0 WHERE o.id = 1",
    "merge",
  ],
])("an expression is not run on rows or pairs that are gone or never were: %s", async (query, way) => {
  const { run, read } = await realTimeShop(
    { query },
    `${SHOP}; CREATE INDEX ON orders (customer_id); UPDATE orders SET discount = 50`,
  );
  await run(`INSERT INTO orders VALUES (41, 2, 1, 0); UPDATE orders SET discount = 5 WHERE id = 41;
    UPDATE orders SET customer_id = 50, discount = 51 WHERE id = 1; INSERT INTO customers VALUES (50)`);
  expect(await read()).toBe(way);
});

test("a view that has no fast plan runs its query", async () => {
  const { run } = await realTimeShop({ query: "SELECT count(*) AS orders FROM orders WHERE random() >= 0" });
  await run(NEW_ORDER);
  expect(await run("TABLE sales")).toEqual([{ orders: 41 }]);
});

test("its ORDER BY holds for pending rows too", async () => {
  const { run } = await realTimeShop({ query: "SELECT id FROM orders ORDER BY total DESC" });
  await run(everyKindOfWrite());
  expect(await run("TABLE sales")).toEqual(await run("TABLE expected"));
});

test("a merge finds the removed rows of a view that shows a column twice", async () => {
  const { run, read } = await realTimeShop({ query: "SELECT total, total AS again, discount FROM orders" });
  await run(everyKindOfWrite());
  expect(await read()).toBe("merge");
});

test.each([
  ["SELECT id, discount FROM orders", "merge"],
  ["SELECT o.id, o.discount, c.region FROM orders o JOIN customers c ON c.id = o.customer_id", "merge"],
  ["SELECT id, discount, rank() OVER (PARTITION BY customer_id ORDER BY id) FROM orders", "delta"],
])("a reader's filter does not meet the rows that have left %s", async (query, way) => {
  const { run, read } = await realTimeShop(
    { query },
    `${SHOP}; CREATE INDEX ON orders (customer_id);
     CREATE FUNCTION divides(n int) RETURNS boolean LANGUAGE plpgsql STABLE COST 1 AS 'BEGIN RETURN 6 % n = 0; END'`,
  );
  await run("DELETE FROM orders WHERE discount = 0");
  expect(await read()).toBe(way);
  for (const filter of ["100 / discount > 20", "divides(discount)"]) {
    const rows = (from) => run(`SELECT * FROM ${from} WHERE ${filter} ORDER BY id`);
    expect(await rows("sales")).toEqual(await rows("expected"));
  }
});

test.each([
  ["SELECT size, place, label, n FROM shelf.boxes", "merge"],
  ["SELECT size, label, sum(n) FROM shelf.boxes GROUP BY 1, 2", "merge"],
  [
    "SELECT place, weight, shelf.twice(n), rank() OVER (PARTITION BY size ORDER BY n) FROM shelf.boxes",
    "delta",
  ],
])("types, collations, functions and schemas can be renamed beneath %s", async (query, way) => {
  const { run, read, check } = await realTimeShop(
    { query },
    `CREATE SCHEMA shelf; CREATE TYPE shelf.size AS ENUM ('s', 'l'); CREATE TYPE shelf.place AS (x int, y int);
     CREATE DOMAIN shelf.weight AS int; CREATE COLLATION shelf.plain FROM "C";
     CREATE FUNCTION shelf.twice(int) RETURNS int IMMUTABLE RETURN 2 * $1;
     CREATE TABLE shelf.boxes (size shelf.size, place shelf.place, label text COLLATE shelf.plain, weight shelf.weight, n int);
     INSERT INTO shelf.boxes VALUES ('s', '(1,1)', 'a', 1, 1), ('l', '(2,2)', 'b', 2, 2)`,
  );
  await run(`ALTER TYPE shelf.size RENAME TO bulk; ALTER TYPE shelf.place SET SCHEMA public; ALTER DOMAIN shelf.weight RENAME TO mass;
    ALTER COLLATION shelf.plain RENAME TO bytes; ALTER SCHEMA shelf RENAME TO rack; UPDATE rack.boxes SET n = n + 5`);
  expect(await read()).toBe(way);
  await check();
  await check("complete");
});
