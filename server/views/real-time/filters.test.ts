import { expect, test } from "vitest";
import type { Session } from "../../testing/database";
import { realTimeShop } from "../../testing/real-time";

const SCHEMA = `
  CREATE TABLE orders (id int PRIMARY KEY, customer varchar(20), price numeric);
  CREATE TABLE lines (order_id int, quantity int);
  INSERT INTO orders SELECT n, 'c' || n % 2000, n FROM generate_series(1, 6000) n;
  INSERT INTO lines SELECT 1 + n / 2, n % 9 FROM generate_series(0, 11999) n;
  CREATE INDEX ON orders (customer); CREATE INDEX ON lines (order_id); ANALYZE orders, lines`;

/** The most rows that any step of a statement's plan produced or read from a table. */
async function widestStep(run: Session, statement: string): Promise<number> {
  const widest = (node): number =>
    Math.max(
      node["Actual Loops"] *
        (node["Actual Rows"] + (node["Relation Name"] ? (node["Rows Removed by Filter"] ?? 0) : 0)),
      ...(node.Plans ?? []).filter((child) => !readsWholeLog(child)).map(widest),
    );
  // These are one pass over the pending rows, which a log has no index to avoid.
  const readsWholeLog = (node): boolean => /^(CTE log|SubPlan)/.test(node["Subplan Name"] ?? "");
  const [row] = await run(`EXPLAIN (ANALYZE, FORMAT JSON) ${statement}`);
  return widest(row["QUERY PLAN"][0].Plan);
}

test.each([
  ["SELECT customer, count(*), sum(price) FROM orders GROUP BY 1", "customer", "customer = 'c7'"],
  ["SELECT customer, avg(price) FROM orders GROUP BY 1", "customer", "customer BETWEEN 'c70' AND 'c701'"],
  ["SELECT id, price * 2 AS doubled FROM orders", "id", "id IN (7, 8)"],
  ["SELECT id, customer, quantity FROM orders JOIN lines ON order_id = id", "id", "id = 7"],
  ["SELECT id, sum(quantity) FROM orders JOIN lines ON order_id = id GROUP BY id", "id", "id = 7"],
])("a filter on the key reaches the index and the delta of %s", async (query, key, filter) => {
  const { run, read } = await realTimeShop({ query, indexes: [key] }, SCHEMA);
  await run(`UPDATE orders SET price = price + 1, customer = customer || repeat('0', id % 2) WHERE id < 1500;
    UPDATE lines SET quantity = quantity + 1 WHERE order_id < 1000`);
  expect(await read()).toBe("merge");
  expect(await run(`SELECT * FROM sales s WHERE ${filter} ORDER BY s`)).toEqual(
    await run(`SELECT * FROM expected s WHERE ${filter} ORDER BY s`),
  );
  expect(await widestStep(run, `SELECT * FROM sales WHERE ${filter}`)).toBeLessThan(50);
  expect(await widestStep(run, "TABLE sales")).toBeGreaterThan(1000);
});

test("stored rows with no key are matched to removed ones by hash", async () => {
  const { run } = await realTimeShop({ query: "SELECT customer, id % 7 AS day FROM orders" }, SCHEMA);
  const plan = JSON.stringify(await run("EXPLAIN (FORMAT JSON) TABLE sales"));
  expect(plan).toContain("hashed SubPlan");
  expect(plan).not.toMatch(/\(SubPlan/);
});

test("a read is not compiled for the cost of the query that it does not run, and leaves JIT as it was", async () => {
  const { run, value } = await realTimeShop();
  await run("BEGIN; SET LOCAL jit = on; SET LOCAL jit_above_cost = 1");
  const [row] = await run("EXPLAIN (ANALYZE, FORMAT JSON) TABLE sales");
  expect(row["QUERY PLAN"][0]).not.toHaveProperty("JIT");
  expect(await value("SHOW jit")).toBe("on");
});
