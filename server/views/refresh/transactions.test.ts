import { expect, test, vi } from "vitest";
import { testDatabase } from "../../testing/database";
import { NEW_ORDER, SALES, shop } from "../../testing/shop";
import { expectEqualsQuery, refreshAndCompare } from "../../testing/views";
import { createView } from "../create";
import { refreshView } from "../refresh";

const REFRESH = "SELECT * FROM tidemark.refresh('sales', 'fast')";
const someoneWaits = (value) =>
  vi.waitFor(
    async () =>
      expect(
        await value(
          "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
        ),
      ).toBeGreaterThan(0),
    { timeout: 20_000, interval: 10 },
  );

test("a transaction that starts early and commits late is applied once", async () => {
  const { run, session, check } = await shop();
  const slow = session();
  await slow(`BEGIN; ${NEW_ORDER}`);
  await run(NEW_ORDER);
  expect(await check()).toMatchObject({ log_rows: 1 });
  await run("SELECT tidemark.purge_log('orders')");
  await slow("COMMIT");
  expect(await check()).toMatchObject({ log_rows: 1 });
  expect(await check()).toMatchObject({ log_rows: 0 });
});

test("a prepared transaction counts once it is committed", async () => {
  const { run, session, check, value } = await shop();
  const name = await value("SELECT current_database()");
  await session()(`BEGIN; ${NEW_ORDER}; PREPARE TRANSACTION '${name}'`);
  await run(NEW_ORDER);
  await check();
  await run(`COMMIT PREPARED '${name}'`);
  expect(await check()).toMatchObject({ log_rows: 1 });
});

test.each(["READ COMMITTED", "REPEATABLE READ"])(
  "write, refresh, write, commit, refresh applies each change once at %s",
  async (level) => {
    const { run, check } = await shop();
    await run(`BEGIN ISOLATION LEVEL ${level}; ${NEW_ORDER}`);
    await run(REFRESH);
    await expectEqualsQuery(run, "sales", SALES);
    await run(`SAVEPOINT s; ${NEW_ORDER}`);
    await run(REFRESH);
    await run(`ROLLBACK TO s; ${NEW_ORDER}; COMMIT`);
    expect(await check()).toMatchObject({ log_rows: 1 });
  },
);

test("an older snapshot finds its own writes in a stone that was added since", async () => {
  const { run, session, check } = await shop({ realTime: true });
  const old = session();
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  for (const _ of ["to the spare", "to a new stone"]) {
    await run(NEW_ORDER);
    await run("UPDATE tidemark.stones SET opened_at = now() - interval '1 day'");
    await run("SELECT tidemark.rotate_stones(tidemark.log_id('orders'), true)");
    await run("UPDATE tidemark.stones SET sealed_below = NULL, sealed_at = NULL");
  }
  expect(await run("SELECT tidemark.open_stone(tidemark.log_id('orders'))")).toEqual([{ open_stone: 2 }]);
  await old(NEW_ORDER);
  await expectEqualsQuery(old, "sales", SALES);
  expect(await old(REFRESH)).toMatchObject([{ log_rows: 1 }]);
  await old("COMMIT");
  await check();
});

test("a rollback undoes both a write and the refresh that applied it", async () => {
  const { run, check } = await shop();
  const everything = "SELECT * FROM sales, tidemark.mview_states ORDER BY 1";
  await run(NEW_ORDER);
  const before = await run(everything);
  expect(await run(`BEGIN; ${NEW_ORDER}; ${REFRESH}`)).toMatchObject([{ log_rows: 2 }]);
  await run("ROLLBACK");
  expect(await run(everything)).toEqual(before);
  expect(await check()).toMatchObject({ log_rows: 1 });
});

test("a refresh blocks no reader and no writer, and a rollback undoes it", async () => {
  const { run, session, check } = await shop();
  const before = await run("SELECT * FROM sales ORDER BY 1");
  await run(`${NEW_ORDER}; SET lock_timeout = '1ms'`);
  for (const method of ["fast", "complete"]) {
    const refresher = session();
    await refresher(`BEGIN; SELECT tidemark.refresh('sales', '${method}')`);
    expect(await run("SELECT * FROM sales ORDER BY 1")).toEqual(before);
    await run(NEW_ORDER);
    await refresher("ROLLBACK");
  }
  expect(await check()).toMatchObject({ log_rows: 3 });
});

test("an older snapshot still sees its rows after a complete refresh", async () => {
  const { run, session, check } = await shop();
  const reader = session();
  await reader("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await run(NEW_ORDER);
  await check("complete");
  await expectEqualsQuery(reader, "sales", SALES);
});

test("a second refresh waits for the first and does only what is left", async () => {
  const { run, session, value } = await shop();
  const first = session();
  await run(`${NEW_ORDER}; ${NEW_ORDER}`);
  await first(`BEGIN; ${REFRESH}`);
  await run(NEW_ORDER);
  const second = session()(REFRESH);
  await someoneWaits(value);
  await first("COMMIT");
  expect(await second).toMatchObject([{ log_rows: 1 }]);
  await expectEqualsQuery(run, "sales", SALES);
});

test.each([
  ["another refresh", `${NEW_ORDER}; SELECT`, REFRESH],
  ["a table's rewrite", "SELECT", "ALTER TABLE orders ALTER id TYPE bigint"],
])("a snapshot from before %s gets a serialization error", async (_, first, then) => {
  const { run, session } = await shop();
  const old = session();
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await run(first);
  await run(then);
  await expect(old(REFRESH)).rejects.toMatchObject({ code: "40001" });
});

test("a SERIALIZABLE transaction may write but not refresh", async () => {
  const { run, check } = await shop();
  await run(`BEGIN ISOLATION LEVEL SERIALIZABLE; ${NEW_ORDER}; COMMIT`);
  await expect(run(`BEGIN ISOLATION LEVEL SERIALIZABLE; ${REFRESH}`)).rejects.toThrow("SERIALIZABLE");
  await run("ROLLBACK");
  await check();
});

test("a view that widens a log while a write is open misses nothing", async () => {
  const { db, run, session, value, check } = await shop();
  const query = "SELECT note, count(*) FROM orders GROUP BY 1";
  const writer = session();
  await writer("BEGIN; INSERT INTO orders (note) VALUES ('early')");
  const creating = createView(db, { name: "notes", query });
  await someoneWaits(value);
  await writer("COMMIT; BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await creating;
  await writer("UPDATE orders SET note = 'late' WHERE note = 'early'; COMMIT");
  await refreshAndCompare(run, "notes", query);
  await check();
});

test.each([
  [
    "a row trigger",
    "CREATE TRIGGER a AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION on_write()",
    NEW_ORDER,
  ],
  ["a statement trigger", "CREATE TRIGGER a AFTER INSERT ON orders EXECUTE FUNCTION on_write()", NEW_ORDER],
  [
    "a later statement trigger",
    "CREATE TRIGGER z AFTER INSERT ON orders EXECUTE FUNCTION on_write()",
    NEW_ORDER,
  ],
  ["a RETURNING list", "SELECT", `${NEW_ORDER} RETURNING tidemark.refresh('sales')`],
  [
    "a statement behind comments",
    "SELECT",
    `/* app; */ -- note\n${NEW_ORDER} RETURNING tidemark.refresh('sales')`,
  ],
  [
    "a function written in SQL",
    `CREATE FUNCTION add_order() RETURNS text LANGUAGE sql AS $$ ${NEW_ORDER} RETURNING tidemark.refresh('sales')::text $$`,
    "SELECT add_order()",
  ],
  [
    "a function that one of several statements calls",
    "CREATE FUNCTION freshen() RETURNS text LANGUAGE plpgsql AS $$ BEGIN RETURN tidemark.refresh('sales'); END $$",
    `SELECT 1; ${NEW_ORDER} RETURNING freshen(); SELECT 2`,
  ],
  [
    "a statement that only seems to end",
    "SELECT",
    `${NEW_ORDER} -- add; select it\n RETURNING '; select', tidemark.refresh('sales')`,
  ],
  [
    "a trigger on TRUNCATE",
    "CREATE TRIGGER a AFTER TRUNCATE ON orders EXECUTE FUNCTION on_write()",
    "TRUNCATE orders",
  ],
  [
    "the statement of a FOR loop",
    "SELECT",
    `DO $$ DECLARE r record; BEGIN FOR r IN ${NEW_ORDER} RETURNING tidemark.refresh('sales') LOOP END LOOP; END $$`,
  ],
  ...["FETCH c", "MOVE c", "DO $$ DECLARE c refcursor := 'c'; BEGIN MOVE c; END $$"].map((advance) => [
    `a cursor, by ${advance}`,
    `BEGIN; DO $$ DECLARE c refcursor := 'c'; BEGIN OPEN c FOR ${NEW_ORDER} RETURNING tidemark.refresh('sales')::text; END $$`,
    advance,
  ]),
  ["EXPLAIN ANALYZE", "SELECT", `EXPLAIN ANALYZE ${NEW_ORDER} RETURNING tidemark.refresh('sales')`],
  [
    "a prepared statement",
    `PREPARE p AS ${NEW_ORDER} RETURNING tidemark.refresh('sales')`,
    "/* app */ EXECUTE p",
  ],
  [
    "a writable CTE",
    "SELECT",
    `WITH w AS (${NEW_ORDER} RETURNING id) SELECT tidemark.refresh('sales') FROM w`,
  ],
])("a refresh from %s leaves the view right", async (_, setUp, statement) => {
  const { run, check } = await shop();
  await run(`CREATE FUNCTION on_write() RETURNS trigger LANGUAGE plpgsql
             AS $$ BEGIN PERFORM tidemark.refresh('sales'); RETURN NULL; END $$; ${setUp}`);
  await run("UPDATE customers SET region = 'moved' WHERE id = 3");
  await run(statement);
  await expectEqualsQuery(run, "sales", SALES);
  await check("force");
});

test.each([
  `${NEW_ORDER}; /* app */ ${REFRESH}`,
  `${NEW_ORDER}; SELECT freshen()`,
  `DO $$ BEGIN ${NEW_ORDER}; PERFORM tidemark.refresh('sales', 'fast'); END $$`,
  "CALL take_order()",
])("a refresh after a finished write is fast: %s", async (statement) => {
  const { run, check } = await shop();
  await run(`CREATE FUNCTION freshen() RETURNS text LANGUAGE plpgsql AS $$ BEGIN RETURN tidemark.refresh('sales', 'fast'); END $$;
             CREATE PROCEDURE take_order() LANGUAGE plpgsql AS $$ BEGIN ${NEW_ORDER}; PERFORM freshen(); END $$`);
  await run(statement);
  expect(await check()).toMatchObject({ log_rows: 0 });
});

test("a refresh that waits for an application's lock is never the cause of a deadlock", async () => {
  const { db, session, run, value } = await shop();
  const app = session();
  await app("BEGIN; TRUNCATE orders");
  const refreshing = refreshView(db, "sales");
  await someoneWaits(value);
  // Past deadlock_timeout, after which only the application's own wait would look for one.
  await app("SELECT pg_sleep(1.2); TRUNCATE customers; COMMIT");
  await refreshing;
  await expectEqualsQuery(run, "sales", SALES);
});

test("set-up that waits for one table after another does not deadlock a writer", async () => {
  const { db, run, session, value } = await testDatabase();
  const tables = Array.from({ length: 9 }, (_, index) => `t${index}`);
  await run(tables.map((table) => `CREATE TABLE ${table} (id int)`).join(";"));
  const writers = tables.slice(1).map(() => session());
  for (const [index, writer] of writers.entries())
    await writer(`BEGIN; INSERT INTO t${index + 1} VALUES (1)`);
  const query = `SELECT id FROM t0 ${tables
    .slice(1)
    .map((table) => `JOIN ${table} USING (id)`)
    .join(" ")}`;
  const creating = createView(db, { name: "v", query });
  await someoneWaits(value);
  const crossing = writers.pop()("INSERT INTO t0 VALUES (1); COMMIT");
  const others = writers.map((writer, index) => writer(`SELECT pg_sleep(${0.13 * (index + 1)}); COMMIT`));
  await Promise.all([crossing, ...others, creating]);
  await refreshAndCompare(run, "v", query);
});
