import { expect, test } from "vitest";
import { testDatabase } from "../testing/database";
import { refreshAndCompare } from "../testing/views";
import { createView } from "../views/create";

const SCHEMA = `
  CREATE TABLE customers (id int PRIMARY KEY, name varchar(20), region text, profile json, tags text[]);
  CREATE TABLE orders (id int, customer_id int, total numeric(10,2), rate numeric, status text, placed timestamptz);
  CREATE TABLE items (order_id int, quantity int, price bigint);
  CREATE VIEW paid AS SELECT * FROM orders WHERE status = 'paid';
  CREATE FUNCTION doubled(int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT $1 * 2';
  CREATE AGGREGATE product(numeric) (SFUNC = numeric_mul, STYPE = numeric);
  CREATE FUNCTION pick(n int) RETURNS int LANGUAGE sql AS 'SELECT nullif(floor(random() * (n + 1))::int, n)';
  CREATE PROCEDURE churn(tables text) LANGUAGE plpgsql AS $$ BEGIN
    IF tables ~ 'c' THEN
      DELETE FROM customers WHERE random() < 0.15;
      INSERT INTO customers SELECT n, 'name' || pick(4), 'r' || pick(3), json_build_object('a', pick(3)), ARRAY['t' || pick(2), 'u']
      FROM generate_series(0, 7) n WHERE random() < 0.5 ON CONFLICT (id) DO UPDATE SET region = excluded.region, profile = excluded.profile;
    END IF;
    IF tables ~ 'o' THEN
      DELETE FROM orders WHERE random() < 0.25;
      UPDATE orders SET customer_id = pick(9), total = pick(5) WHERE random() < 0.2;
      INSERT INTO orders SELECT pick(12), pick(9), pick(5), round(pick(30) / 10.0, coalesce(pick(3), 0)),
        (ARRAY['paid', 'open'])[pick(2) + 1], now() - pick(6) * interval '1 day' FROM generate_series(1, 5);
    END IF;
    IF tables ~ 'i' THEN
      DELETE FROM items WHERE random() < 0.25;
      INSERT INTO items SELECT pick(12), pick(3), pick(4) FROM generate_series(1, 6);
    END IF;
  END $$;
  SELECT setseed(0.42);
  CALL churn('coi')`;

const HISTORY = [
  ...["coi", "c", "o", "i", "co", "oi", "coi", "o", "coi"].map((tables) => `CALL churn('${tables}')`),
  "DELETE FROM orders",
  "DELETE FROM customers; DELETE FROM items",
  "CALL churn('coi'); CALL churn('coi')",
];

const SHAPES = {
  "filter and projection":
    "SELECT id, total * 2 AS twice, doubled(id) FROM orders WHERE status = 'paid' OR total > 2",
  "types without equality": "SELECT profile, tags FROM customers",
  "inner join": "SELECT c.name, o.total FROM customers c JOIN orders o ON o.customer_id = c.id",
  "comma join of three":
    "SELECT c.region, i.price FROM items i, customers c, orders o WHERE o.customer_id = c.id AND i.order_id = o.id",
  "join with a mixed condition":
    "SELECT o.id, i.price FROM orders o JOIN items i ON i.order_id = o.id AND i.price + o.total > 3",
  "join without an equality": "SELECT c.id, o.total FROM customers c JOIN orders o ON o.total > c.id",
  "join USING": "SELECT id, name, total FROM customers JOIN orders USING (id)",
  "self-join": "SELECT a.id, b.id AS other FROM orders a JOIN orders b ON a.customer_id = b.customer_id",
  "left join":
    "SELECT c.id, c.profile, o.total FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.status = 'paid'",
  "left join with a mixed condition":
    "SELECT o.id, i.price FROM orders o LEFT JOIN items i ON i.order_id = o.id AND i.price + o.total > 3 AND o.status = 'paid'",
  "left join on a range":
    "SELECT o.status, i.price FROM orders o LEFT JOIN items i ON i.price > o.total AND i.quantity = 1",
  "left self-join": "SELECT a.id, b.total FROM orders a LEFT JOIN orders b ON a.id = b.customer_id",
  "left joins filtered for no match":
    "SELECT c.id FROM customers c LEFT JOIN orders o ON o.customer_id = c.id LEFT JOIN items i ON i.order_id = o.id WHERE i.price IS NULL",
  "right join": "SELECT c.name, o.id FROM customers c RIGHT JOIN orders o ON o.customer_id = c.id",
  "full join": "SELECT id, name, total FROM customers FULL JOIN orders USING (id)",
  "additive aggregates":
    "SELECT status, customer_id, count(*) AS n, count(total) AS c, sum(total), avg(id), sum(id) AS ids FROM orders GROUP BY 1, 2",
  "numerics of mixed scale": "SELECT status, sum(rate), avg(rate) FROM orders GROUP BY status",
  "min and max":
    "SELECT status, customer_id, min(total), max(placed), max(status) AS s FROM orders GROUP BY 1, 2",
  "no GROUP BY": "SELECT count(*), sum(price), avg(price), min(quantity) FROM items",
  "floats and intervals":
    "SELECT status, sum(id::float8), avg(id::float4), sum(id * interval '1 day') AS span, avg(id * interval '1 hour') AS mean FROM orders GROUP BY 1",
  "GROUP BY a primary key":
    "SELECT c.id, c.name, c.profile, count(o.*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id",
  "FILTER and HAVING":
    "SELECT customer_id, sum(total) FILTER (WHERE status = 'paid'), 10 / (count(*) - 1) AS x FROM orders GROUP BY 1 HAVING count(*) > 1",
  "other aggregates":
    "SELECT status, count(DISTINCT customer_id), string_agg(id::text, ',' ORDER BY id), product(total), percentile_cont(0.5) WITHIN GROUP (ORDER BY total) FROM orders GROUP BY 1",
  "an expression as key":
    "SELECT date_trunc('day', placed) AS day, extract(year FROM placed) AS year, count(DISTINCT id), max(total) FROM orders GROUP BY 1, 2",
  "an aggregate over a sorted subquery":
    "SELECT status, array_agg(id) FROM (SELECT * FROM orders ORDER BY id DESC) o GROUP BY 1",
  "rows of a subquery as JSON":
    "SELECT status, json_agg(o ORDER BY id, total)::text FROM (SELECT id, total, status FROM orders) o GROUP BY 1",
  "distinct counts beside other aggregates": `SELECT status, count(DISTINCT customer_id) AS buyers, avg(total), min(rate),
    count(DISTINCT rate) FILTER (WHERE total > 1) AS rates, count(DISTINCT status) AS one, bool_or(total > 3), bool_and(total > 0)
    FROM orders GROUP BY ROLLUP (status)`,
  "other aggregates of distinct values": `SELECT status, array_agg(DISTINCT customer_id) FILTER (WHERE total > 2), count(*),
    string_agg(DISTINCT (id % 3)::text, ', ' ORDER BY (id % 3)::text DESC), sum(DISTINCT 12 / id) FILTER (WHERE id <> 0),
    json_agg(DISTINCT customer_id)::text, jsonb_object_agg(DISTINCT concat('k', id % 2), 1), stddev(DISTINCT id) FROM orders GROUP BY ROLLUP (1)`,
  "one aggregate of distinct values":
    "SELECT array_agg(DISTINCT status ORDER BY status NULLS FIRST) FROM orders",
  "variance and standard deviation": `SELECT status, stddev(total), variance(id), var_pop(rate), stddev_pop(rate) FILTER (WHERE id > 2),
    var_samp(id::bigint), stddev_samp(id::smallint), sum(total) FROM orders GROUP BY 1`,
  "the variance of floats": "SELECT status, round(variance(id::float8)::numeric, 6) FROM orders GROUP BY 1",
  DISTINCT: "SELECT DISTINCT status, customer_id FROM orders",
  "an aggregate over a left join to a grouped subquery": `SELECT c.region, count(*), sum(o.spent), max(o.orders) FROM customers c
    LEFT JOIN (SELECT customer_id, sum(total) AS spent, count(*) AS orders FROM orders GROUP BY 1) o ON o.customer_id = c.id GROUP BY 1`,
  "a CTE read twice":
    "WITH t AS (SELECT customer_id, sum(total) AS s FROM orders GROUP BY 1) SELECT a.customer_id, b.customer_id AS richer FROM t a JOIN t b ON b.s > a.s",
  "a plain view":
    "SELECT c.region, sum(p.total) FROM paid p JOIN customers c ON c.id = p.customer_id GROUP BY 1",
  EXISTS:
    "SELECT id FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.total > 1)",
  "NOT EXISTS":
    "SELECT id, total FROM orders o WHERE NOT EXISTS (SELECT FROM items i WHERE i.order_id = o.id AND i.price <> o.total)",
  IN: "SELECT id FROM customers WHERE id IN (SELECT customer_id FROM orders GROUP BY 1 HAVING count(*) > 1)",
  "an aggregate IN a subquery":
    "SELECT status, rank() OVER (ORDER BY status) IN (SELECT price FROM items) AS known FROM orders GROUP BY 1 HAVING count(*) IN (SELECT id FROM customers)",
  "a join and a subquery on expressions": `SELECT c.id, o.id AS o, (SELECT sum(price) FROM items WHERE coalesce(order_id, 0) = c.id)
    FROM customers c LEFT JOIN orders o ON 'name' || o.customer_id = lower(c.name)`,
  "NOT IN with NULLs": "SELECT id FROM orders WHERE id NOT IN (SELECT order_id FROM items WHERE price = 1)",
  "IN as a value": "SELECT id, id IN (SELECT order_id FROM items WHERE price = 1) AS sold FROM orders",
  "ALL and a row IN":
    "SELECT id FROM orders WHERE total >= ALL (SELECT price FROM items WHERE quantity = 0) OR (id, total) IN (SELECT order_id, price FROM items)",
  "scalar subqueries":
    "SELECT id, (SELECT sum(total) FROM orders o WHERE o.customer_id = c.id) AS spent, (SELECT count(*) FROM items) AS items FROM customers c",
  "nested correlated subqueries": `SELECT id, (SELECT count(*) FROM orders o WHERE o.customer_id = c.id
    AND EXISTS (SELECT FROM items i WHERE i.order_id = o.id AND i.quantity = c.id)) FROM customers c`,
  "a comparison with a subquery": "SELECT id, total FROM orders WHERE total > (SELECT avg(price) FROM items)",
  "a subquery above a grouping":
    "SELECT customer_id, sum(total), (SELECT name FROM customers c WHERE c.id = o.customer_id) FROM orders o GROUP BY 1 HAVING sum(total) > (SELECT min(price) FROM items)",
  "a subquery as key":
    "SELECT (SELECT region FROM customers c WHERE c.id = o.customer_id), count(*) FROM orders o GROUP BY 1",
  "a subquery in ON":
    "SELECT c.id, o.total FROM customers c LEFT JOIN orders o ON o.id = (SELECT max(id) FROM orders x WHERE x.customer_id = c.id)",
  "a correlated aggregate over a sorted subquery":
    "SELECT id, (SELECT array_agg(total) FROM (SELECT * FROM orders ORDER BY total DESC) o WHERE o.customer_id = c.id) FROM customers c",
  "a subquery that sorts by a column and returns it converted":
    "SELECT id, (SELECT o.id::text FROM orders o WHERE o.customer_id <> c.id ORDER BY o.id DESC NULLS LAST LIMIT 1) AS last FROM customers c",
  LATERAL:
    "SELECT c.id, l.total FROM customers c, LATERAL (SELECT total FROM orders o WHERE o.customer_id = c.id ORDER BY total DESC LIMIT 2) l",
  "LEFT JOIN LATERAL": `SELECT c.id, l.j FROM customers c LEFT JOIN LATERAL (
    SELECT json_agg(t)::text AS j FROM (SELECT id, total FROM orders o WHERE o.customer_id = c.id ORDER BY 1, 2) t) l ON c.id > 1`,
  "subqueries that would fail for the rows that never reach them": `SELECT id,
    CASE WHEN id > 0 THEN (SELECT 100 * count(*) / c.id FROM orders o WHERE o.customer_id = c.id) END AS share,
    CASE id WHEN 0 THEN 0 ELSE (SELECT count(*) FROM orders o WHERE o.id = 12 / c.id) END AS found,
    coalesce(id, (SELECT o.id FROM orders o WHERE o.customer_id = c.id)) AS never,
    id = 0 OR EXISTS (SELECT FROM items WHERE order_id = 12 / c.id) AS listed FROM customers c`,
  "a subquery that groups by a primary key": `SELECT i.price, (SELECT c.name FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE o.id = i.order_id GROUP BY c.id ORDER BY count(*) DESC, c.id LIMIT 1) FROM items i`,
  "a join that starts with unnest":
    "SELECT c.id, tag, o.total FROM customers c, unnest(tags) WITH ORDINALITY t (tag, n) LEFT JOIN orders o ON o.id = n JOIN items i ON i.quantity = n",
  "comparisons of comparisons":
    "SELECT (total = 0) IN (true, id > 1) AS a, (NOT total > 1) IS TRUE AS b, (id = 1) IN (SELECT price > 1 FROM items) AS c FROM orders",
  "a subquery that is spelled in part like the grouping around it": `SELECT customer_id, count(*), count(1) AS ones, sum(2) AS twos,
    (SELECT count(*) FROM items WHERE order_id = customer_id) AS items,
    (SELECT count(1) + sum(2) + count('x'::text) FROM items WHERE price = customer_id) AS priced FROM orders GROUP BY 1, 'x'::text`,
  "a ratio of subqueries that is kept from dividing by zero": `SELECT id, CASE WHEN (SELECT count(*) FROM items WHERE price > 9) > 0
    THEN (SELECT count(*) FROM items) / (SELECT count(*) FROM items WHERE price > 9) ELSE 0 END FROM customers`,
  "a subquery with its guard inside":
    "SELECT id, (SELECT count(*) FROM orders o WHERE c.id <> 0 AND o.id = 12 / c.id) FROM customers c",
  unnest: "SELECT tag, n, count(*) FROM customers, unnest(tags) WITH ORDINALITY AS t (tag, n) GROUP BY 1, 2",
  "a function with column definitions": "SELECT id, r.a FROM customers, json_to_record(profile) AS r (a int)",
  "a set-returning target": "SELECT id, unnest(tags) FROM customers",
  "a calendar":
    "SELECT d::date, count(o.id) FROM generate_series(current_date - 3, current_date, '1 day') d LEFT JOIN orders o ON o.placed::date = d::date GROUP BY 1",
  VALUES:
    "SELECT v.label, o.id FROM (VALUES ('paid', 'Paid'), ('open', 'Open')) v (status, label) LEFT JOIN orders o USING (status)",
  "DISTINCT ON":
    "SELECT DISTINCT ON (customer_id) customer_id, total FROM orders ORDER BY customer_id, total DESC",
  "partitioned windows":
    "SELECT id, rank() OVER w, sum(total) OVER (PARTITION BY status) FROM orders WINDOW w AS (PARTITION BY customer_id ORDER BY total)",
  "the first of each partition":
    "SELECT * FROM (SELECT customer_id, total, row_number() OVER (PARTITION BY customer_id ORDER BY total) AS n FROM orders) r WHERE n = 1",
  "a global window over groups":
    "SELECT status, sum(total), rank() OVER (ORDER BY sum(total)) FROM orders GROUP BY 1",
  LIMIT: "SELECT id, total FROM orders ORDER BY total DESC, id LIMIT 3 OFFSET 1",
  "UNION ALL joined":
    "SELECT u.id, c.name FROM (SELECT id FROM orders WHERE total > 1 UNION ALL SELECT price FROM items) u JOIN customers c USING (id)",
  UNION: "SELECT id, status FROM orders UNION SELECT order_id, 'paid' FROM items",
  "INTERSECT and EXCEPT":
    "(SELECT id FROM orders INTERSECT SELECT order_id FROM items) EXCEPT SELECT id FROM customers",
  "INTERSECT ALL and EXCEPT ALL":
    "(SELECT id FROM orders EXCEPT ALL SELECT id FROM customers) INTERSECT ALL SELECT order_id FROM items",
  "grouping sets":
    "SELECT status, customer_id, grouping(status, customer_id), count(*), max(total) FROM orders GROUP BY ROLLUP (status), CUBE (customer_id)",
  "a rolling window":
    "SELECT status, count(*) FROM orders WHERE placed > now() - interval '2 days' GROUP BY 1",
  "the clock as a CTE's row": `WITH p AS (SELECT now() - interval '2 days' AS since, 1 AS least)
    SELECT c.id, p.since, count(o.id), (SELECT count(*) FROM items WHERE price > p.least) AS items
    FROM p CROSS JOIN customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.placed > p.since GROUP BY c.id, p.since, p.least`,
  "the clock on the optional side of a join":
    "SELECT o.id, p.today FROM orders o LEFT JOIN (SELECT current_date AS today) p ON o.placed::date = p.today",
  "the clock as a value": "SELECT id, now() - placed AS waited, age(placed), current_date FROM orders",
  "ORDER BY something not returned": "SELECT id FROM orders ORDER BY total DESC, placed",
  "no table": "SELECT 1 AS one",
};

test.each(Object.entries(SHAPES))("a fast refresh keeps up with %s", async (_, query) => {
  const { db, run } = await testDatabase();
  await run(SCHEMA);
  const { explanation } = await createView(db, { name: "v", query, refresh: "fast" });
  expect(explanation.fast).toBe(true);
  for (const change of HISTORY) {
    await run(change);
    await refreshAndCompare(run, "v", query);
  }
  await run("CALL churn('coi')");
  await refreshAndCompare(run, "v", query, "complete");
  await run("CALL churn('coi')");
  await refreshAndCompare(run, "v", query);
});
