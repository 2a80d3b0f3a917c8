import { expect, test } from "vitest";
import { readSales, realTimeShop, SPENDING } from "../../testing/real-time";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../../testing/shop";
import { refreshAndCompare } from "../../testing/views";
import { alterView } from "../alter";
import { createView } from "../create";
import { dropView } from "../drop";
import { refreshView } from "../refresh";

const COLUMNS = (view: string): string =>
  `SELECT attname, atttypid, atttypmod, attcollation FROM pg_attribute WHERE attrelid = '${view}'::regclass ORDER BY attnum`;

test("a role that may select from the view needs nothing else, and can reach nothing else", async () => {
  const { run, session, createRole } = await realTimeShop({
    query: "SELECT id, total FROM orders WHERE customer_id = 3",
  });
  const role = await createRole();
  await run(`GRANT SELECT ON sales, expected TO ${role}; ${everyKindOfWrite()}; ${NEW_ORDER}`);
  const reader = session(role);
  expect(await readSales(reader)).toBe("merge");

  // Order 102 is pending, and order 1 is in the table. The view shows neither.
  await reader(`CREATE FUNCTION pg_temp.spy(id int) RETURNS boolean LANGUAGE plpgsql COST 0.0001 AS
    'BEGIN IF id IN (1, 102) THEN RAISE ''saw %'', id; END IF; RETURN true; END'`);
  for (const level of ["READ COMMITTED", "SERIALIZABLE"]) {
    await reader(`BEGIN ISOLATION LEVEL ${level}`);
    expect(await reader("SELECT FROM sales WHERE pg_temp.spy(id)")).toHaveLength(5);
    await reader("COMMIT");
  }

  await run(`GRANT USAGE ON SCHEMA tidemark TO ${role}`);
  for (const call of ["log1(NULL)", "log1(gen_random_uuid())", "changes(NULL, true)", "query(NULL)"])
    await expect(reader(`SELECT * FROM tidemark.v1_read_${call}`)).rejects.toThrow("only through their view");
  await expect(reader("TABLE tidemark.read_key")).rejects.toThrow("permission denied");
  await expect(run("DELETE FROM sales")).rejects.toThrow("cannot delete from view");
});

test("the view's functions run with its owner's rights and search path", async () => {
  const { run, session, createRole } = await realTimeShop(
    { query: "SELECT id, taxed(total) FROM orders" },
    `${SHOP}; CREATE FUNCTION rate() RETURNS int IMMUTABLE RETURN 2;
     CREATE FUNCTION taxed(x int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN x * rate(); END';
     REVOKE ALL ON FUNCTION taxed FROM PUBLIC`,
  );
  const role = await createRole();
  await run(`GRANT SELECT ON sales TO ${role}; ${NEW_ORDER}`);
  const reader = session(role);
  await reader("SET search_path = ''");
  expect(await reader("SELECT taxed FROM public.sales WHERE id = 100")).toEqual([{ taxed: 154 }]);
});

test("it has its query's columns, through renames and a new plan", async () => {
  const { db, run, read } = await realTimeShop(
    {
      query: `SELECT code, price, max(name COLLATE "C") AS name, sum(size) FROM listed GROUP BY code, price`,
    },
    `CREATE TABLE items (code varchar(5), price numeric(6, 2), name text, size int);
     CREATE VIEW listed AS TABLE items; INSERT INTO items VALUES ('a', 1, 'x', 1), ('b', 2, 'y', -2)`,
  );
  expect(await run(COLUMNS("sales"))).toEqual(await run(COLUMNS("expected")));
  await run(
    "CREATE VIEW above AS TABLE sales; ALTER TABLE items RENAME size TO bulk; UPDATE items SET bulk = bulk * 2",
  );
  expect(await read()).toBe("merge");
  await run(
    "CREATE OR REPLACE VIEW listed AS SELECT code, price, name, bulk AS size FROM items WHERE bulk > 0",
  );
  expect(await read()).toMatch(/^query/);
  await refreshView(db, "sales");
  expect(await read()).toBe("stored");
  expect(await run("TABLE above")).toHaveLength(1);
});

test("switching real time on and off keeps the view's position, and off or dropped leaves nothing of it", async () => {
  const { db, run, check } = await shop({ query: SPENDING });
  const objects = `SELECT relname FROM pg_class WHERE relname ~ '^v1_' UNION ALL SELECT proname FROM pg_proc WHERE proname ~ '^v1_' ORDER BY 1`;
  const [before, stale] = [await run(objects), await run("TABLE sales ORDER BY 1")];
  await run(NEW_ORDER);
  await alterView(db, "sales", { realTime: true });
  expect(await readSales(run)).toBe("merge");
  await alterView(db, "sales", { realTime: false });
  expect(await run(objects)).toEqual(before);
  expect(await run("TABLE sales ORDER BY 1")).toEqual(stale);
  expect(await check()).toMatchObject({ method: "fast", log_rows: 1 });
  await alterView(db, "sales", { realTime: true });
  await dropView(db, "sales");
  expect(await run(objects)).toEqual([]);
});

test("a COMPLETE view holds its logs if it is real-time", async () => {
  const { run, read } = await realTimeShop({ query: SPENDING, refresh: "complete" });
  await run(NEW_ORDER);
  await run("SELECT tidemark.purge_log('orders')");
  expect(await read()).toBe("merge");
});

test("a view on a real-time view has its present rows, not its stored ones", async () => {
  const { db, run } = await realTimeShop({ query: SPENDING });
  const query = "SELECT orders, sum(spent) AS spent FROM sales GROUP BY 1";
  await createView(db, { name: "above", query, refresh: "fast" });
  await run(everyKindOfWrite());
  await refreshAndCompare(run, "above", query);

  await alterView(db, "sales", { realTime: false });
  await refreshView(db, "above");
  await refreshAndCompare(run, "above", query);
});

test("a view of rows with no key can stop being real-time and start again", async () => {
  const { db, run, read } = await realTimeShop({ query: "SELECT customer_id, total FROM orders" });
  for (const realTime of [false, true]) await alterView(db, "sales", { realTime });
  await run(everyKindOfWrite());
  expect(await read()).toBe("merge");
});
