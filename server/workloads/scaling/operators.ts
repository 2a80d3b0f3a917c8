const ORDERS_OF_CUSTOMER = "FROM orders o WHERE o.customer_id = c.id";

/** Queries in which a changed row reaches a bounded number of others. */
export const KEYED_QUERIES: Record<string, string> = {
  "a filter and a user function": "SELECT id, with_tax(total) FROM orders WHERE status = 'paid'",
  "a projection with many duplicates": "SELECT status FROM orders",
  "an inner join": "SELECT c.name, o.total FROM customers c JOIN orders o ON o.customer_id = c.id",
  "a join of three tables": `SELECT c.name, o.total, i.quantity FROM customers c, orders o, items i
    WHERE o.customer_id = c.id AND i.order_id = o.id`,
  "a self-join": "SELECT c.id, r.name FROM customers c JOIN customers r ON r.id = c.referrer_id",
  "a join on an expression": `SELECT a.id, b.id AS twin FROM customers a
    JOIN customers b ON lower(a.email) = lower(b.email)`,
  "a join on a selective and an unselective column": `SELECT a.id, b.id AS other FROM orders a
    JOIN orders b ON b.status = a.status AND b.customer_id = a.customer_id`,
  "a left join": "SELECT c.name, o.total FROM customers c LEFT JOIN orders o ON o.customer_id = c.id",
  "a chain of left joins": `SELECT c.name, o.total, i.quantity FROM customers c
    LEFT JOIN orders o ON o.customer_id = c.id LEFT JOIN items i ON i.order_id = o.id`,
  "a full join": "SELECT c.name, o.id FROM customers c FULL JOIN orders o ON o.customer_id = c.id",
  "sums over a few large groups": "SELECT status, count(*), sum(total), avg(total) FROM orders GROUP BY 1",
  "sums without GROUP BY": "SELECT count(*), sum(quantity) FROM items",
  "min and max": "SELECT customer_id, min(total), max(placed) FROM orders GROUP BY 1",
  "extremes of a whole table that stay in it": "SELECT max(id), min(placed) FROM orders",
  "a sum of floats": "SELECT customer_id, sum(weight) FROM orders GROUP BY 1",
  "FILTER and HAVING": `SELECT customer_id, sum(total) FILTER (WHERE status = 'paid') FROM orders
    GROUP BY 1 HAVING count(*) > 4`,
  "recomputed aggregates": `SELECT customer_id, array_agg(id ORDER BY id), product(total),
    percentile_cont(0.5) WITHIN GROUP (ORDER BY total) FROM orders GROUP BY 1`,
  "count(DISTINCT)": "SELECT customer_id, count(DISTINCT status) FROM orders GROUP BY 1",
  "count(DISTINCT) and bool_or over a few large groups":
    "SELECT status, count(DISTINCT customer_id), sum(total), bool_or(total > 5) FROM orders GROUP BY 1",
  "stddev and distinct values over a few large groups":
    "SELECT status, stddev(total), array_agg(DISTINCT customer_id % 3) FROM orders GROUP BY 1",
  "a guarded subquery": `SELECT name, CASE WHEN team > 0 THEN (SELECT sum(total) / c.team ${ORDERS_OF_CUSTOMER}) END FROM customers c`,
  "a NULL group": "SELECT batch, array_agg(id ORDER BY id) FROM items GROUP BY 1",
  "groups by day":
    "SELECT date_trunc('day', placed), count(DISTINCT customer_id), min(total) FROM orders GROUP BY 1",
  "groups over a join": `SELECT c.team, string_agg(o.id::text, ',' ORDER BY o.id) FROM customers c
    JOIN orders o ON o.customer_id = c.id GROUP BY 1`,
  "groups over a left join": `SELECT c.id, c.name, count(o.id), max(o.total) FROM customers c
    LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id`,
  "groups by the nullable side of a left join": `SELECT c.team, o.status, min(o.total) FROM customers c
    LEFT JOIN orders o ON o.customer_id = c.id GROUP BY 1, 2`,
  "groups of groups": `WITH spend AS (SELECT customer_id, sum(total) AS spent FROM orders GROUP BY 1)
    SELECT c.team, max(s.spent) FROM customers c LEFT JOIN spend s ON s.customer_id = c.id GROUP BY 1`,
  "grouping sets": "SELECT status, customer_id, sum(total) FROM orders GROUP BY ROLLUP (status, customer_id)",
  DISTINCT: "SELECT DISTINCT customer_id, status FROM orders",
  "DISTINCT ON":
    "SELECT DISTINCT ON (customer_id) customer_id, id FROM orders ORDER BY customer_id, placed, id",
  "a partitioned window": "SELECT id, sum(total) OVER (PARTITION BY customer_id ORDER BY id) FROM orders",
  EXISTS: `SELECT name FROM customers c WHERE EXISTS (SELECT 1 ${ORDERS_OF_CUSTOMER} AND o.status = 'paid')`,
  "NOT EXISTS": `SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 ${ORDERS_OF_CUSTOMER} AND o.total < 5)`,
  "EXISTS under OR": `SELECT name FROM customers c WHERE team = 1 OR EXISTS (SELECT 1 ${ORDERS_OF_CUSTOMER} AND o.total < 5)`,
  "EXISTS with an inequality": `SELECT id FROM orders a
    WHERE EXISTS (SELECT 1 FROM orders b WHERE b.customer_id = a.customer_id AND b.status <> a.status)`,
  "NOT EXISTS with an inequality": `SELECT id FROM orders a
    WHERE NOT EXISTS (SELECT 1 FROM orders b WHERE b.customer_id = a.customer_id AND b.placed > a.placed)`,
  "a left join with an inequality": `SELECT a.id, b.id AS later FROM orders a
    LEFT JOIN orders b ON b.customer_id = a.customer_id AND b.placed > a.placed`,
  "a scalar subquery with an inequality": `SELECT id,
    (SELECT count(*) FROM orders b WHERE b.customer_id = a.customer_id AND b.placed < a.placed) FROM orders a`,
  IN: "SELECT id FROM orders WHERE id IN (SELECT order_id FROM items WHERE quantity > 2)",
  "NOT IN": "SELECT id FROM orders WHERE id NOT IN (SELECT order_id FROM items WHERE quantity > 2)",
  "a correlated scalar subquery": `SELECT name, (SELECT sum(total) ${ORDERS_OF_CUSTOMER}) FROM customers c`,
  "nested subqueries": `SELECT name, (SELECT count(*) ${ORDERS_OF_CUSTOMER}
    AND EXISTS (SELECT 1 FROM items i WHERE i.order_id = o.id)) FROM customers c`,
  LIMIT: "SELECT id, total FROM orders ORDER BY placed DESC, id LIMIT 10",
  "LATERAL with LIMIT": `SELECT c.name, latest.id FROM customers c
    LEFT JOIN LATERAL (SELECT o.id ${ORDERS_OF_CUSTOMER} ORDER BY o.placed, o.id LIMIT 2) latest ON true`,
  unnest: "SELECT tag, count(*) FROM customers, unnest(tags) tag GROUP BY 1",
  "a join to VALUES": `SELECT o.id, v.label FROM orders o
    JOIN (VALUES ('paid', 'Paid'), ('open', 'Open')) v (status, label) USING (status)`,
  "a join to UNION ALL": `SELECT c.name, u.id FROM customers c JOIN (
    SELECT customer_id, id FROM orders UNION ALL SELECT referrer_id, id FROM customers) u ON u.customer_id = c.id`,
  UNION: "SELECT customer_id FROM orders UNION SELECT referrer_id FROM customers",
  INTERSECT: "SELECT id FROM orders INTERSECT SELECT order_id FROM items",
  "EXCEPT ALL": "SELECT order_id FROM items EXCEPT ALL SELECT id FROM orders",
  "ORDER BY": "SELECT id, total FROM orders ORDER BY placed DESC",
  "a plain view": "SELECT c.name, p.total FROM paid_orders p JOIN customers c ON c.id = p.customer_id",
  "a rolling window": `SELECT customer_id, sum(total), min(total) FROM orders
    WHERE placed > now() - interval '90 days' GROUP BY 1`,
  "a rolling window of dates": "SELECT id FROM orders WHERE placed::date >= current_date - 7",
  "a rolling window in a left join": `SELECT c.id, count(o.id) FROM customers c
    LEFT JOIN orders o ON o.customer_id = c.id AND o.placed > now() - interval '90 days' GROUP BY 1`,
  "a rolling window in FILTER": `SELECT customer_id, count(*) FILTER (WHERE placed > now() - interval '90 days')
    FROM orders GROUP BY 1`,
  "a rolling window in EXISTS": `SELECT name FROM customers c
    WHERE EXISTS (SELECT 1 ${ORDERS_OF_CUSTOMER} AND o.placed > now() - interval '90 days' AND o.total < 5)`,
};

/** Queries in which one changed row can alter any other, so that stored rows are read again, but no base table. */
export const UNKEYED_QUERIES: Record<string, string> = {
  "a global window": "SELECT customer_id, rank() OVER (ORDER BY sum(total)) FROM orders GROUP BY 1",
  "LIMIT in the order of a text": "SELECT id, name FROM customers ORDER BY name, id LIMIT 10",
  "a comparison with a global average": "SELECT id FROM orders WHERE total > (SELECT avg(total) FROM orders)",
  "a share of the total": "SELECT id, total / (SELECT sum(total) FROM orders) AS share FROM orders",
  "the clock as a value": "SELECT id, now() - placed AS waited FROM orders",
  "the median of a whole table": "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total) FROM orders",
};
