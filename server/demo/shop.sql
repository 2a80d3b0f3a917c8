CREATE TABLE customers (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL,
  region text NOT NULL
);

CREATE TABLE products (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL,
  category text NOT NULL,
  price numeric(8, 2) NOT NULL,
  stock integer NOT NULL
);

CREATE TABLE orders (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  customer_id integer NOT NULL REFERENCES customers,
  placed_on date NOT NULL DEFAULT current_date,
  status text NOT NULL DEFAULT 'open',
  total numeric(10, 2) NOT NULL
);

CREATE TABLE order_items (
  order_id bigint NOT NULL REFERENCES orders ON DELETE CASCADE,
  product_id integer NOT NULL REFERENCES products,
  quantity integer NOT NULL,
  amount numeric(10, 2) NOT NULL,
  PRIMARY KEY (order_id, product_id)
);

CREATE INDEX ON orders (customer_id);
CREATE INDEX ON orders (placed_on);
CREATE INDEX ON orders (id) WHERE status = 'open';
CREATE INDEX ON order_items (product_id);

INSERT INTO customers (name, region)
SELECT 'Customer ' || n, (ARRAY['North', 'East', 'South', 'West'])[1 + n % 4]
FROM generate_series(1, 2000) AS n;

INSERT INTO products (name, category, price, stock)
SELECT category || ' ' || n, category, 5 + n * 37 % 90 + 0.99, 10 + n * 13 % 90
FROM generate_series(1, 200) AS n,
     LATERAL (SELECT (ARRAY['Books', 'Garden', 'Kitchen', 'Tools', 'Toys'])[1 + n % 5]) AS kind (category);

-- Thirty days of orders. The last 200 customers have none, which gives the left join something to show.
INSERT INTO orders (customer_id, placed_on, status, total)
SELECT 1 + n * 7919 % 1800, current_date - (10000 - n) / 334, CASE WHEN n > 9900 THEN 'open' ELSE 'shipped' END, 0
FROM generate_series(1, 10000) AS n;

INSERT INTO order_items (order_id, product_id, quantity, amount)
SELECT o.id, p.id, line, line * p.price
FROM orders o
CROSS JOIN LATERAL generate_series(1, 1 + o.id % 3) AS line
JOIN products p ON p.id = 1 + (o.id * 31 + line * 67) % 200;

UPDATE orders SET total = (SELECT sum(amount) FROM order_items WHERE order_id = orders.id);

-- A native materialized view, for comparison. Tidemark does not manage it.
CREATE MATERIALIZED VIEW top_customers AS
SELECT c.id, c.name, sum(o.total) AS spent
FROM customers c JOIN orders o ON o.customer_id = c.id
GROUP BY c.id
ORDER BY spent DESC
LIMIT 20;

ANALYZE customers, products, orders, order_items;
