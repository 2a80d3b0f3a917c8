import { expect, test } from "vitest";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../../testing/shop";
import { expectEqualsQuery } from "../../testing/views";
import { createView } from "../create";
import { refreshView } from "../refresh";

test("a replaced plain view is noticed from SQL, and compiled again from Node", async () => {
  const { db, run, check } = await shop(
    { query: "SELECT count(*), sum(total) FROM large" },
    `${SHOP}; CREATE VIEW large AS SELECT total FROM orders WHERE total > 100`,
  );
  await run("CREATE OR REPLACE VIEW large AS SELECT total FROM orders JOIN customers c ON c.id = discount");
  expect(await check("force")).toMatchObject({
    method: "complete",
    reason: expect.stringContaining("replaced"),
  });
  await refreshView(db, "sales");
  await run("DELETE FROM customers WHERE id = 2");
  await check();
});

test.each([
  [
    "a replaced function",
    "CREATE OR REPLACE FUNCTION band(int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT $1 % 2'",
  ],
  [
    "a replaced function that another calls",
    "CREATE OR REPLACE FUNCTION bands() RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT 4'",
  ],
  [
    "a replaced aggregate",
    "CREATE OR REPLACE AGGREGATE tally(int) (SFUNC = int4pl, STYPE = int, INITCOND = 5)",
  ],
  [
    "a replaced function behind an operator that another uses",
    "CREATE OR REPLACE FUNCTION plus(int, int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT $1 + $2 + 1'",
  ],
  ["an altered dictionary", "ALTER TEXT SEARCH DICTIONARY words (STOPWORDS = english)"],
  ["a renamed enum label", "ALTER TYPE mood RENAME VALUE 'low' TO 'down'"],
])("%s forces one complete refresh", async (_, change) => {
  const { run, check } = await shop(
    {
      query: "SELECT band(total), mood::text, tally(id), ts_lexize('words', 'the') FROM orders GROUP BY 1, 2",
    },
    `${SHOP}; CREATE TYPE mood AS ENUM ('low'); ALTER TABLE orders ADD mood mood DEFAULT 'low';
     CREATE AGGREGATE tally(int) (SFUNC = int4pl, STYPE = int, INITCOND = 0);
     CREATE TEXT SEARCH DICTIONARY words (TEMPLATE = simple);
     CREATE FUNCTION plus(int, int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT $1 + $2';
     CREATE OPERATOR ### (LEFTARG = int, RIGHTARG = int, FUNCTION = plus);
     CREATE FUNCTION bands() RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT 1 ### 2';
     CREATE FUNCTION band(int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT $1 % bands()'`,
  );
  await run(change);
  expect(await check("force")).toMatchObject({ method: "complete" });
  await run(NEW_ORDER);
  await check();
});

test.each([
  ["a field is added to a type", "place, to_jsonb(place)", "ALTER TYPE place ADD ATTRIBUTE floor int"],
  ["a field is renamed", "to_jsonb(place)", "ALTER TYPE place RENAME ATTRIBUTE town TO city"],
  [
    "a label within a field is renamed",
    "place, place::text AS t",
    "ALTER TYPE mood RENAME VALUE 'low' TO 'down'",
  ],
  [
    "a constant's label is renamed",
    "(CASE WHEN id > 0 THEN 'low'::mood END)::text",
    "ALTER TYPE mood RENAME VALUE 'low' TO 'down'",
  ],
  [
    "a text search configuration is altered",
    "to_tsvector('words', 'running ' || id)",
    "ALTER TEXT SEARCH CONFIGURATION words ALTER MAPPING FOR asciiword WITH english_stem",
  ],
  [
    "a configuration that a function uses is altered",
    "stems('running ' || id)",
    "ALTER TEXT SEARCH CONFIGURATION words ALTER MAPPING FOR asciiword WITH english_stem",
  ],
])("a view is rebuilt once when %s", async (_, columns, change) => {
  const { run, check } = await shop(
    { query: `SELECT id, ${columns} FROM orders` },
    `${SHOP}; CREATE TYPE mood AS ENUM ('low'); CREATE TYPE place AS (town text, moods mood[]);
     ALTER TABLE orders ADD place place; UPDATE orders SET place = ('Leeds', '{low}');
     CREATE TEXT SEARCH CONFIGURATION words (COPY = simple);
     CREATE FUNCTION stems(text) RETURNS text LANGUAGE sql IMMUTABLE AS $$ SELECT to_tsvector('public.words', $1)::text $$`,
  );
  await run("ALTER TYPE mood ADD VALUE 'high'");
  await check();
  await run(change);
  expect(await check("force")).toMatchObject({ method: "complete" });
  await run("DELETE FROM orders WHERE id < 9");
  await check();
});

test.each([
  ["a view made under another search path", "TABLE matches", "another search path"],
  [
    "a whole row with two fields of one name",
    "SELECT to_json(r)::text FROM (SELECT a.id, b.id FROM a, b) r",
    "whole row",
  ],
])("%s, which PostgreSQL prints inexactly, is refreshed completely", async (_, query, reason) => {
  const { check } = await shop(
    { query, refresh: "force" },
    `CREATE SCHEMA ext; CREATE EXTENSION citext SCHEMA ext;
     CREATE TABLE a AS SELECT 1 AS id, 'A'::ext.citext AS email; CREATE TABLE b AS SELECT 2 AS id, 'a'::ext.citext AS email;
     SET search_path = public, ext; CREATE VIEW matches AS SELECT a.id FROM a JOIN b USING (email); RESET search_path`,
  );
  expect(await check("force")).toMatchObject({ method: "complete", reason: expect.stringContaining(reason) });
});

test("a view on a view follows it, and says which moment it reflects", async () => {
  const { db, run, value } = await shop();
  const query = "SELECT sum(spent) AS spent, count(*) FROM sales";
  await createView(db, { name: "grand", query, refresh: "fast" });
  const isAtSalesMoment = () =>
    value(`SELECT g.data_sync_scn = s.last_refresh_scn AND g.is_synced FROM tidemark.views g, tidemark.views s
           WHERE g.name = 'public.grand' AND s.name = 'public.sales'`);
  await run(NEW_ORDER);
  await refreshView(db, "sales", { method: "complete" });
  expect(await isAtSalesMoment()).toBe(false);
  expect(await refreshView(db, "grand")).toMatchObject({ method: "fast", rowsAdded: 1 });
  expect(await isAtSalesMoment()).toBe(true);

  await run(everyKindOfWrite());
  await refreshView(db, "grand", { nested: true });
  await expectEqualsQuery(run, "grand", query.replace("sales", "expected"));
});

test("a native materialized view is compared again only when it has been refreshed", async () => {
  const { run, check } = await shop(
    { query: "SELECT region, sum(total) FROM native JOIN customers c ON c.id = customer_id GROUP BY 1" },
    `${SHOP}; CREATE MATERIALIZED VIEW native AS SELECT customer_id, sum(total) AS total FROM orders GROUP BY 1;
     CREATE UNIQUE INDEX ON native (customer_id)`,
  );
  for (const manner of ["", "CONCURRENTLY", "CONCURRENTLY"]) {
    await run(NEW_ORDER);
    expect(await check()).toMatchObject({ rows_added: 0 });
    await run(`REFRESH MATERIALIZED VIEW ${manner} native`);
    expect(await check()).toMatchObject({ rows_added: 1 });
  }
});

test("rows leave a rolling window with no write to any table", async () => {
  const { run, check, value } = await shop(
    { query: "SELECT count(*) FROM events WHERE at > now() - interval '1 day'" },
    "CREATE TABLE events (at timestamptz); INSERT INTO events VALUES (now())",
  );
  await run(`BEGIN; INSERT INTO events VALUES (now() - interval '1 day' + interval '1 microsecond');
             SELECT tidemark.refresh('sales', 'fast'); COMMIT`);
  expect(await value("TABLE sales")).toBe(2);
  expect(await check()).toMatchObject({ log_rows: 0 });
  expect(await value("TABLE sales")).toBe(1);
});

test("FORCE refreshes completely when a few changes join to most of the view", async () => {
  const { run, check } = await shop({
    query: "SELECT total FROM orders JOIN customers c ON c.id = customer_id",
  });
  await run("INSERT INTO orders SELECT n, 1, n, 0 FROM generate_series(1000, 13000) n");
  await check();
  await run("DELETE FROM customers WHERE id = 1");
  await run("UPDATE tidemark.mview_states SET complete_ms = 100, fast_ms = 1, fast_rows = 100");
  // As in the scheduler, which lets no other large complete refresh start unasked.
  await run("UPDATE tidemark.settings SET large_rebuild_ms = 1; SET tidemark.rebuilds = closed");
  expect(await check("force")).toMatchObject({
    method: "complete",
    reason: expect.stringContaining("10000 changes or more"),
  });
});

test("FORCE applies a small change, and refreshes completely when that is cheaper", async () => {
  const { run, check } = await shop();
  const manyChanges = "INSERT INTO orders SELECT n, 1, n, 0 FROM generate_series(1, 20000) n";
  for (const [timings, method, reason] of [
    ["complete_ms = 1000, fast_ms = 1, fast_rows = 100", "fast", null],
    [
      "complete_ms = 100, fast_ms = 1, fast_rows = 100",
      "complete",
      expect.stringContaining("10000 changes or more"),
    ],
  ]) {
    await run(`${manyChanges}; UPDATE tidemark.mview_states SET ${timings}`);
    expect(await check("force")).toMatchObject({ method, reason });
  }
  await run(NEW_ORDER);
  expect(await check("force")).toMatchObject({ method: "fast" });

  // The timings are now those of a far smaller table.
  await run("INSERT INTO orders SELECT n, NULL, n, 0 FROM generate_series(1, 200000) n; ANALYZE orders");
  await check();
  await run(`${manyChanges}; UPDATE tidemark.mview_states SET complete_ms = 1, fast_ms = 1, fast_rows = 100`);
  expect(await check("force")).toMatchObject({ method: "fast" });
});

test("a number too long for the index under a LIMIT makes refreshes complete while it lasts", async () => {
  const { run, check } = await shop(
    { query: "SELECT balance FROM accounts ORDER BY balance DESC LIMIT 3" },
    "CREATE TABLE accounts (balance numeric); INSERT INTO accounts VALUES (1)",
  );
  await run("INSERT INTO accounts VALUES (7::numeric ^ 9000)");
  expect(await check("force")).toMatchObject({ method: "complete" });
  await run("DELETE FROM accounts WHERE balance > 1");
  await check("force");
  expect(await check("force")).toMatchObject({ method: "fast" });
});

test("a store is searched by a type that has no order", async () => {
  const { run, check } = await shop(
    { query: "SELECT id, n FROM (SELECT x, count(*) AS n FROM seen GROUP BY x) g JOIN seen USING (x)" },
    "CREATE TABLE seen (id int, x xid); INSERT INTO seen VALUES (1, '5')",
  );
  await run("INSERT INTO seen VALUES (2, '5')");
  await check();
});

test("a view stays right while its log's sequence names a stone that was not restored", async () => {
  const { run, check } = await shop();
  await run("SELECT setval(format('tidemark.log_%s_open', tidemark.log_id('orders')), 5::bigint << 48)");
  await run(NEW_ORDER);
  expect(await check("force")).toMatchObject({ method: "complete" });
});
