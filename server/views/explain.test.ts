import { expect, test } from "vitest";
import { testDatabase } from "../testing/database";
import { everyKindOfWrite, SALES, SHOP, shop } from "../testing/shop";
import { refreshAndCompare } from "../testing/views";
import { createView } from "./create";
import { explainQuery, explainView } from "./explain";

test("explain names each operator's cost, and the index that cuts it as SQL to run", async () => {
  const query = "SELECT region, sum(total) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY 1";
  const { db, run } = await shop({ query });
  const before = await explainQuery(db, query);
  expect(before).toMatchObject({ fast: true, tables: ["public.customers", "public.orders"] });
  expect(before.operators[1]).toMatchObject({
    operator: "Join",
    cost: expect.stringContaining("a scan of public.orders"),
  });
  expect(before.indexes).toHaveLength(1);

  await run(before.indexes[0]);
  const after = await explainView(db, "sales");
  expect(after.indexes).toEqual([]);
  expect(after.operators[1].cost).not.toContain("scan");
});

test("explaining a query creates nothing", async () => {
  const { db, run, value } = await testDatabase();
  await run(SHOP);
  const before = await value("SELECT count(*) FROM pg_class");
  await explainQuery(db, SALES);
  expect(await value("SELECT count(*) FROM pg_class")).toBe(before);
});

test.for([
  [
    "WITH RECURSIVE r AS (SELECT 1 AS n UNION SELECT customer_id FROM orders JOIN r ON id = n) TABLE r",
    "recursive CTE",
  ],
  ["SELECT id, orders_of(id) FROM customers", "orders_of(integer) is STABLE"],
  ["SELECT id, lying(id) FROM customers", "declared IMMUTABLE but reads a table"],
  ["SELECT id FROM orders WHERE random() < 2", "random() is VOLATILE"],
  ["SELECT id, current_user FROM orders", "CURRENT_USER"],
  ["SELECT id FROM orders TABLESAMPLE SYSTEM (100)", "TABLESAMPLE"],
  ["SELECT to_json(o) FROM orders o", "whole row"],
  ["SELECT id, ctid::text AS place FROM orders", "ctid"],
  ["SELECT DISTINCT ON (id) id, generate_series(1, 2) FROM customers ORDER BY id, region", "DISTINCT ON"],
  [
    "SELECT unnest(ARRAY[id, 1]), rank() OVER (ORDER BY unnest(ARRAY[id, 1])) FROM customers",
    "a window uses",
  ],
  ["SELECT id, 'orders'::regclass::text AS source FROM orders", "looks up names"],
  [
    "SELECT to_json(ARRAY[source])::text FROM (SELECT 'orders'::regclass AS source FROM orders) s",
    "looks up names",
  ],
  ["SELECT amname FROM pg_am", "system catalog"],
  ["SELECT 1::bigint + 1 AS two, count(*) FROM orders GROUP BY ROLLUP (1::bigint)", "constant"],
])("%s works by complete refresh, and explain says why", async ([query, reason], { skip }) => {
  const { db, run, value } = await testDatabase();
  const version = await value("SELECT current_setting('server_version_num')::int / 10000");
  skip(version >= 19 && reason === "a window uses", "PostgreSQL itself refuses the query");
  const body = "AS 'SELECT count(*) FROM orders WHERE customer_id = $1'";
  await run(`${SHOP}; CREATE FUNCTION orders_of(int) RETURNS bigint LANGUAGE sql STABLE ${body};
             CREATE FUNCTION lying(int) RETURNS bigint LANGUAGE sql IMMUTABLE ${body}`);
  const expected = { fast: false, reasons: [expect.stringContaining(reason)] };
  expect(await explainQuery(db, query)).toMatchObject(expected);
  expect((await createView(db, { name: "v", query })).explanation).toMatchObject(expected);
  await run(everyKindOfWrite());
  expect(await refreshAndCompare(run, "v", query, "force")).toMatchObject({
    method: "complete",
    reason: expected.reasons[0],
  });
});
