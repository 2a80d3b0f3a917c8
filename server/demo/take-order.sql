-- One moment in the shop's life: an order for a few random products comes in and takes their stock,
-- which is refilled when it runs out; the oldest open order ships; now and then a customer moves.
-- The oldest order is deleted, so the tables keep their size however long the demo runs.
CREATE OR REPLACE PROCEDURE take_order() LANGUAGE sql AS $$
  WITH basket AS MATERIALIZED (
    SELECT id, price, 1 + floor(random() * 3)::integer AS quantity
    FROM products ORDER BY random() LIMIT 1 + floor(random() * 3)
  ), placed AS (
    INSERT INTO orders (customer_id, total)
    SELECT (SELECT id FROM customers ORDER BY random() LIMIT 1), sum(price * quantity) FROM basket
    RETURNING id
  ), items AS (
    INSERT INTO order_items (order_id, product_id, quantity, amount)
    SELECT placed.id, basket.id, quantity, price * quantity FROM placed, basket
  )
  UPDATE products SET stock = CASE WHEN stock < quantity THEN 100 ELSE stock - quantity END
  FROM basket WHERE products.id = basket.id;

  UPDATE orders SET status = 'shipped' WHERE id = (SELECT min(id) FROM orders WHERE status = 'open');

  UPDATE customers SET region = (ARRAY['North', 'East', 'South', 'West'])[1 + floor(random() * 4)]
  WHERE id = (SELECT 1 + floor(random() * 2000)::integer WHERE random() < 0.1);

  DELETE FROM orders WHERE id = (SELECT min(id) FROM orders);
$$;
