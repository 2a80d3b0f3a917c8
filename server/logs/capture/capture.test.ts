import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { psql } from "../../testing/programs";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../../testing/shop";
import { refreshAndCompare } from "../../testing/views";
import { createView } from "../../views/create";
import { refreshView } from "../../views/refresh";

test.each([
  [
    "MERGE",
    `MERGE INTO orders o USING (VALUES (1), (2), (99)) s (id) ON o.id = s.id
     WHEN MATCHED AND o.id = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET total = 5 WHEN NOT MATCHED THEN INSERT VALUES (99, 1, 2, 3)`,
  ],
  [
    "ON CONFLICT",
    "INSERT INTO customers VALUES (1, 'x'), (50, 'y') ON CONFLICT (id) DO UPDATE SET region = 'z'",
  ],
  ["COPY", "COPY orders (customer_id, total) FROM STDIN;\n1\t5\n2\t6\n\\.\n"],
  [
    "a writable CTE that changes one table twice",
    "WITH gone AS (DELETE FROM orders WHERE id < 9 RETURNING *) INSERT INTO orders SELECT id, 11, total, 0 FROM gone",
  ],
  [
    "a cascade",
    `ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers ON DELETE CASCADE ON UPDATE CASCADE NOT VALID;
     DELETE FROM customers WHERE id = 1; UPDATE customers SET id = 20, region = 'x' WHERE id = 2`,
  ],
  [
    "triggers that change the row and the table",
    `CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
       NEW.total := 1; UPDATE orders SET discount = discount + 1 WHERE id < 3; RETURN NEW; END $$;
     CREATE TRIGGER b BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION meddle();
     CREATE TRIGGER a AFTER INSERT ON orders FOR EACH ROW EXECUTE FUNCTION meddle(); ${NEW_ORDER}`,
  ],
  ["a replica session", `SET session_replication_role = replica; ${everyKindOfWrite()}`],
])("the log records %s", async (_, script) => {
  const { urlFor, check } = await shop();
  await psql(urlFor("postgres"), script);
  expect((await check()).rows_added).toBeGreaterThan(0);
});

test.each([
  "",
  "PARTITION BY HASH (id); CREATE TABLE part PARTITION OF t FOR VALUES WITH (MODULUS 1, REMAINDER 0)",
])("an UPDATE logs only the rows whose logged columns changed, by image: %s", async (partitioning) => {
  const { run, value, check } = await shop(
    { query: `SELECT loop, "a ""%s""", place::text AS place FROM t` },
    `CREATE TABLE t (id int, loop numeric, "a ""%s""" text, place json, unread int) ${partitioning};
       INSERT INTO t SELECT n, 1.0, (SELECT string_agg(md5(m::text), '') FROM generate_series(n, 500) m) FROM generate_series(1, 4) n`,
  );
  const written = "SELECT count(*) FROM tidemark.log_1 WHERE xid = pg_current_xact_id()";
  for (const [change, rows] of [
    ["unread = 1 WHERE id = 1", 0],
    ["loop = 2 WHERE false", 0],
    [`"a ""%s""" = "a ""%s""" || ''`, 0],
    ["loop = CASE WHEN id > 2 THEN 1.00 ELSE loop END", 2],
    ["place = '{}' WHERE id = 2", 1],
    ["place = '{ }' WHERE id = 2", 1],
    ["place = NULL", 1],
    [`"a ""%s""" = "a ""%s""" || 'x'`, 4],
  ] as const) {
    expect(await value(`UPDATE t SET ${change}; ${written}`), change).toBe(2 * rows);
    await check();
  }
  await run("ALTER TABLE t ALTER unread TYPE text; UPDATE t SET loop = id");
  await check("force");
});

test("an UPDATE logs nothing for a view that reads no column", async () => {
  const { run, value, check } = await shop({ query: "SELECT count(*) FROM orders" });
  await run(everyKindOfWrite());
  expect(await value("SELECT count(*) FROM tidemark.log_1")).toBe(3);
  await check();
});

test("the application's lastval() is still its own after a logged write", async () => {
  const { run, value } = await shop();
  await run("CREATE SEQUENCE tickets START 700; SELECT nextval('tickets')");
  await run(`${everyKindOfWrite()}; TRUNCATE orders`);
  expect(await value("SELECT lastval()::int")).toBe(700);
});

test.each([
  ["an added column", "ALTER TABLE orders ADD extra float DEFAULT random()"],
  ["a dropped column", "ALTER TABLE orders DROP note"],
  ["a retyped column", "ALTER TABLE orders ALTER note TYPE int USING 0"],
  ["a renamed column that the view reads", 'ALTER TABLE orders RENAME total TO "it\'s %s $body$"'],
  [
    "another column taking the name of one that it reads",
    "ALTER TABLE orders RENAME total TO x; ALTER TABLE orders RENAME note TO total",
  ],
  [
    "columns named like the trigger's variables",
    "ALTER TABLE orders RENAME total TO seq; ALTER TABLE orders RENAME discount TO r",
  ],
  ["a renamed table", "ALTER TABLE orders RENAME TO purchases", "purchases"],
  ["a moved table", "CREATE SCHEMA s; ALTER TABLE orders SET SCHEMA s", "s.orders"],
  ["a new default", "ALTER TABLE orders ALTER note SET DEFAULT 'a'"],
  ["VACUUM FULL", "VACUUM FULL orders"],
])("writes go on and refreshes stay fast after %s", async (_, change, table = "orders") => {
  const { run, session, check } = await shop();
  const [warm, old] = [session(), session()];
  await warm(everyKindOfWrite());
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await run(change);
  await old(`INSERT INTO ${table} VALUES (1, 2, 3, 4); COMMIT`);
  await warm(everyKindOfWrite(table));
  await check();
  await warm(everyKindOfWrite(table));
  await check();
});

test.each([
  ["TRUNCATE", "TRUNCATE orders", "public.orders was truncated"],
  [
    "a load with triggers disabled",
    `ALTER TABLE orders DISABLE TRIGGER USER; ${NEW_ORDER}; ALTER TABLE orders ENABLE TRIGGER USER`,
    "triggers",
  ],
  ["a dropped trigger", "DROP TRIGGER tidemark_2_insert ON orders", "triggers"],
])("after %s FAST refuses, and FORCE refreshes completely, once", async (_, change, reason) => {
  const { db, run, check } = await shop();
  await run(`${NEW_ORDER}; ${change}; ${NEW_ORDER}`);
  await expect(check()).rejects.toThrow(reason);
  expect(await refreshView(db, "sales")).toMatchObject({
    method: "complete",
    reason: expect.stringContaining(reason),
  });
  await run(everyKindOfWrite());
  await check();
});

test.each([
  "ALTER TABLE orders DROP discount CASCADE; ALTER TABLE orders DROP note; ALTER TABLE orders ADD other int",
  "DROP TABLE customers CASCADE",
  "DROP VIEW sales",
  "DROP TABLE tidemark.log_2 CASCADE",
  "DROP SEQUENCE tidemark.log_2_open CASCADE",
  "DROP SCHEMA tidemark CASCADE",
])("writes go on after %s", async (change) => {
  const { run, session, value } = await shop();
  const warm = session();
  await warm(NEW_ORDER);
  await run(change);
  for (const writer of [warm, session()]) await writer(everyKindOfWrite());
  expect(await value("SELECT count(*) FROM orders")).toBe(44);
});

test("a capture function from another cluster trusts no column number, though its OIDs match", async () => {
  const { run, check } = await shop();
  await run(`DO $$ BEGIN
    EXECUTE regexp_replace(pg_get_functiondef('tidemark.log_2_capture'::regproc), 'cluster[(][0-9-]+', 'cluster(1', 'g');
  END $$; ${NEW_ORDER}`);
  await expect(check()).rejects.toThrow("could not be logged");
});

test.each(["v1_result", "v1_store1"])(
  "a view starts again after its %s is truncated by hand",
  async (store) => {
    const { run, check } = await shop();
    await run(`TRUNCATE tidemark.${store}`);
    expect(await check("force")).toMatchObject({ reason: "its storage was truncated by hand" });
  },
);

test("writes go on while the catalog is locked", async () => {
  const { run, session, check } = await shop();
  const locker = session();
  await locker("BEGIN; LOCK tidemark.mlogs, tidemark.stones, tidemark.mviews, tidemark.settings");
  await run(`SET lock_timeout = '1ms'; ${everyKindOfWrite()}`);
  await locker("COMMIT");
  await check();
});

test("a role with rights on the table alone can write, and default privileges show it no log or store", async () => {
  const everyone =
    "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC; ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO PUBLIC";
  const { run, session, createRole, check } = await shop({}, `${everyone}; ${SHOP}`);
  const role = await createRole();
  await session(role)(`SET search_path = public, pg_catalog; ${everyKindOfWrite()}`);
  await check();
  await run("SELECT tidemark.add_stone(1)");
  const open = await run(`SELECT relname FROM pg_class WHERE relnamespace = 'tidemark'::regnamespace
    AND relkind IN ('r', 'p', 'v', 'S') AND has_table_privilege('${role}', oid, 'SELECT, UPDATE')`);
  expect(open).toEqual([]);
  await expect(session(role)("SELECT tidemark.refresh('sales')")).rejects.toThrow("permission denied");
});

test("every definer function pins its search path", async () => {
  const { run } = await shop();
  const definers = await run("SELECT proname, proconfig::text FROM pg_proc WHERE prosecdef");
  expect(definers.length).toBeGreaterThan(2);
  expect(definers.filter(({ proconfig }) => !proconfig?.includes("search_path="))).toEqual([]);
});

test.for([
  ["gains a child", "CREATE TABLE child () INHERITS (orders); INSERT INTO child VALUES (1, 2, 3, 4)"],
  [
    "has a child for a while",
    `CREATE TABLE child () INHERITS (orders); INSERT INTO child VALUES (1, 2, 3, 4);
     UPDATE orders SET total = total + 1; DROP TABLE child`,
  ],
  [
    "becomes a partition",
    `CREATE TABLE parent (LIKE orders) PARTITION BY LIST (id); ALTER TABLE parent ATTACH PARTITION orders DEFAULT;
     ${everyKindOfWrite("parent")}`,
  ],
  [
    "is a partition for a while",
    `CREATE TABLE parent (LIKE orders) PARTITION BY LIST (id); ALTER TABLE parent ATTACH PARTITION orders DEFAULT;
     ${everyKindOfWrite("parent")}; ALTER TABLE parent DETACH PARTITION orders`,
  ],
  [
    "is an inheritance child for a while",
    `CREATE TABLE parent (id int); ALTER TABLE orders INHERIT parent; DELETE FROM parent WHERE id < 9;
     ALTER TABLE orders NO INHERIT parent; DROP TABLE parent`,
  ],
  ["is unlogged", `ALTER TABLE orders SET UNLOGGED; ${NEW_ORDER}`],
  [
    "forces row security",
    `ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
     CREATE POLICY some_rows ON orders USING (id < 9) WITH CHECK (true); ${NEW_ORDER}`,
  ],
])("a view stays right when its table %s", async ([, change], { skip }) => {
  const { run, check } = await shop();
  await run(change).catch((error) => {
    skip(/prevents table .* from becoming/.test(error.message), "older minor releases of PostgreSQL refuse");
    throw error;
  });
  await check("force");
});

test.for([
  { since: 17, kind: "STORED", change: "ALTER TABLE t ALTER twice SET EXPRESSION AS (n * 3)" },
  { since: 18, kind: "VIRTUAL", change: "UPDATE t SET n = n + 1" },
  { since: 18, kind: "VIRTUAL", change: "ALTER TABLE t ALTER twice SET EXPRESSION AS (n * 3)" },
])("a view of a $kind generated column is right after $change", async ({ since, kind, change }, { skip }) => {
  const { db, run, value } = await testDatabase();
  skip((await value("SELECT current_setting('server_version_num')::int / 10000")) < since);
  await run(
    `CREATE TABLE t (n int, twice int GENERATED ALWAYS AS (n * 2) ${kind}); INSERT INTO t VALUES (1), (2)`,
  );
  const query = "SELECT sum(twice) FROM t";
  await createView(db, { name: "v", query });
  await createView(db, { name: "plain", query: "SELECT sum(n) FROM t" });
  await run(change);
  await refreshAndCompare(run, "v", query, "force");
  await run("SELECT tidemark.refresh('plain'); INSERT INTO t VALUES (3)");
  await refreshAndCompare(run, "v", query, "force");
  await refreshAndCompare(run, "plain", "SELECT sum(n) FROM t");
});

test("an UPDATE of unread columns succeeds on a table with hundreds of logged ones", async () => {
  const columns = Array.from({ length: 850 }, (_, n) => `n${n}`);
  const { db, run, value } = await testDatabase();
  await run(
    `CREATE TABLE t (note text, touched int, ${columns.map((name) => `${name} int`)}); INSERT INTO t VALUES ('a'), ('b')`,
  );
  await createView(db, {
    name: "v",
    query: `SELECT concat(note), ${[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map((part) => `num_nulls(${columns.slice(85 * part, 85 * part + 85)}) AS part${part}`)} FROM t`,
  });
  await run("UPDATE t SET touched = 1");
  expect(await value("SELECT method FROM tidemark.refresh('v')")).toBe("fast");
});
