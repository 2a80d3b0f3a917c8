import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { psql } from "../../testing/programs";
import { expectEqualsQuery } from "../../testing/views";
import { createView } from "../create";
import { createScript } from "./create-script";

const HERE = `CREATE TABLE customers (id int PRIMARY KEY, region text);
  CREATE TABLE orders (id int PRIMARY KEY, customer_id int, total numeric(9, 2), note text)`;
const THERE = `CREATE TABLE other (n int); CREATE TABLE customers (gone int, id int PRIMARY KEY, region text);
  ALTER TABLE customers DROP gone;
  CREATE TABLE orders (note text, total numeric(9, 2), extra int, id int PRIMARY KEY, customer_id int);
  INSERT INTO customers SELECT n, 'r' || n % 3 FROM generate_series(1, 9) n;
  INSERT INTO orders (id, customer_id, total, note) SELECT n, n % 10, n, n || '%' FROM generate_series(1, 50) n`;
const WRITES = `INSERT INTO orders (id, customer_id, total, note) VALUES (99, 1, 5, '9%');
  UPDATE customers SET region = 'moved' WHERE id = 2; DELETE FROM orders WHERE id = 3`;
const SALES = `SELECT region, sum(total) AS total, count(*) FILTER (WHERE note LIKE '%9\\%') AS "it's $sql$ %1$s"
  FROM orders o JOIN customers c ON c.id = customer_id GROUP BY 1 ORDER BY max(o.id)`;

/** The second has other column numbers, and views and logs already. */
async function twoCopies() {
  const [here, there] = [await testDatabase(), await testDatabase()];
  await here.run(HERE);
  await there.run(THERE);
  await createView(there.db, { name: "first", query: "TABLE other" });
  await createView(there.db, { name: "second", query: "SELECT extra, note FROM orders" });
  return { here, there };
}

test.each([false, true])(
  "a script applies twice in another copy, and is then fast (real-time: %s)",
  async (realTime) => {
    const { here, there } = await twoCopies();
    const name = `"Sales '\\ $& %s"`;
    const { sql } = await createScript(here.db, { name, query: SALES, realTime });
    expect(await here.value("SELECT count(*) FROM tidemark.mviews")).toBe(0);
    await psql(there.url, sql);
    await expectEqualsQuery(there.run, name, SALES);

    await there.run(WRITES);
    const state =
      "SELECT (SELECT count(*) FROM tidemark.audit) AS audited, * FROM tidemark.mview_states ORDER BY view_id";
    const before = await there.run(state);
    await psql(there.url, sql);
    expect(await there.run(state)).toEqual(before);
    if (realTime) await expectEqualsQuery(there.run, name, SALES);
    await there.run(`SELECT tidemark.refresh($n$${name}$n$, 'fast')`);
    await expectEqualsQuery(there.run, name, SALES);
  },
);

test.each([
  { query: SALES, realTime: true, uniqueIndexes: ["region"], targetLag: "30s", paused: true },
  { query: SALES, cron: "0 3 1 1 *", timeZone: "Europe/Paris", log: "timestamp", withData: false },
  { query: "SELECT id, random() < 2 AS yes FROM orders", realTime: true },
])(
  "a script leaves exactly what create leaves, and is the same once the view exists: %#",
  async (options) => {
    const [created, scripted] = [await testDatabase(), await testDatabase()];
    for (const { run } of [created, scripted]) await run(HERE);
    const view = { name: "v", ...options };
    const script = await createScript(created.db, view);
    await createView(created.db, view);
    expect(await createScript(created.db, view)).toEqual(script);
    await psql(scripted.url, script.sql);
    const left = `
    SELECT (to_jsonb(v) - '{relation,created_at}'::text[])::text AS item FROM tidemark.mviews v
    UNION ALL SELECT concat(fittings, last_refresh_at IS NULL) FROM tidemark.mview_states
    UNION ALL SELECT concat(subject, detail) FROM tidemark.audit WHERE action = 'create'
    UNION ALL SELECT concat(pg_get_functiondef(oid), proacl) FROM pg_proc WHERE proname ~ '^v1_'
    UNION ALL SELECT concat(relname, relacl, reloptions) FROM pg_class WHERE relname ~ '^(v1_|log_)'
    UNION ALL SELECT pg_get_ruledef(oid) FROM pg_rewrite WHERE ev_class::regclass::text ~ '^(tidemark.v1_|v$)' ORDER BY 1`;
    expect(await scripted.run(left)).toEqual(await created.run(left));
  },
);

test.each([false, true])("a view on a view finds it by name (real-time beneath: %s)", async (realTime) => {
  const { here, there } = await twoCopies();
  for (const { db } of [here, there]) await createView(db, { name: "sales", query: SALES, realTime });
  const query = "SELECT count(*), max(total) FROM sales";
  await psql(there.url, (await createScript(here.db, { name: "top", query })).sql);
  await there.run(WRITES);
  await there.run("SELECT tidemark.refresh('top', 'fast', nested => true)");
  await expectEqualsQuery(there.run, "top", `SELECT count(*), max(total) FROM (${SALES}) sales`);
});

test("inside a migration's transaction it leaves the settings alone, and will not fill from large tables", async () => {
  const { here, there } = await twoCopies();
  const scriptFor = async (name, query) => (await createScript(here.db, { name, query })).sql;
  const settings =
    "SELECT current_user, current_setting('TimeZone'), current_setting('search_path'), current_setting('lock_timeout');";
  const migration = `SET TimeZone = 'Asia/Tokyo'; BEGIN; ${settings} ${await scriptFor("sales", SALES)} ${settings} COMMIT;`;
  const lines = (await psql(there.urlFor("postgres"), migration)).split("\n");
  expect(lines.at(-1)).toBe(lines[0]);
  // The rest of the migration could have written with the new triggers disabled.
  expect(await there.value("SELECT method FROM tidemark.refresh('sales')")).toBe("complete");
  await there.run(`${WRITES}; SELECT tidemark.refresh('sales', 'fast')`);
  await expectEqualsQuery(there.run, "sales", SALES);

  for (const { run } of [here, there]) await run("CREATE TABLE large (filler char(1000))");
  await there.run("INSERT INTO large SELECT '' FROM generate_series(1, 35000)");
  const large = await scriptFor("counted", "SELECT count(*) FROM large");
  await expect(psql(there.url, `BEGIN; ${large} COMMIT;`)).rejects.toThrow("would block writers");
  await psql(there.url, large);
  expect(await there.value("TABLE counted")).toBe(35000);
});

test("printing waits for no writer, and applying outwaits one without holding up the others", async () => {
  const { db, url, run, value, session } = await testDatabase();
  await run(HERE);
  const writer = session();
  await writer("BEGIN; INSERT INTO orders (id) VALUES (1)");
  const applying = psql(
    url,
    (await createScript(db, { name: "v", query: "SELECT count(*) FROM orders" })).sql,
  );
  const sleeping =
    "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
  await expect.poll(() => value(sleeping), { timeout: 30_000 }).toBe(1);
  await run("INSERT INTO orders (id) VALUES (2)");
  await writer("COMMIT");
  await applying;
  expect(await value("TABLE v")).toBe(2);
});

test.each([
  ["ALTER TABLE orders ALTER total TYPE float8", /Found: column public.orders.total double precision/],
  ["ALTER TABLE customers DROP CONSTRAINT customers_pkey", /Expected: table public.customers PRIMARY KEY/],
  ["CREATE TABLE sales ()", /public.sales already exists/],
  ["SET default_transaction_isolation = 'repeatable read'", /only at READ COMMITTED/],
  ["CREATE PUBLICATION everything FOR ALL TABLES", /FOR ALL TABLES publication would/],
])("it is refused, leaving nothing, after %s", async (difference, message) => {
  const { db, run, urlFor, value } = await testDatabase();
  await run(HERE);
  const { sql } = await createScript(db, { name: "sales", query: SALES });
  await expect(psql(urlFor("postgres"), `${difference};\n${sql}`)).rejects.toThrow(message);
  expect(await value("SELECT count(*) FROM tidemark.mviews")).toBe(0);
});
