import {
  type Application,
  flag,
  integer,
  label,
  moment,
  money,
  oneOf,
  reference,
  sometimes,
} from "./application";

export const store: Application = {
  tables: {
    customers: {
      rows: 80,
      columns: {
        email: label("Mail"),
        country: sometimes(90, oneOf("DE", "FR", "GB", "US")),
        is_staff: flag(8),
        created_at: moment(-400),
      },
    },
    products: {
      rows: 40,
      columns: {
        name: label("Product"),
        brand: oneOf("Acme", "Borel", "Cinder", "Dune"),
        attributes: [
          "jsonb",
          () =>
            "jsonb_build_object('colour', pick(seed, 'colour', 'red', 'blue'), 'size', draw(seed, 'size', 1, 4))",
        ],
        discontinued: flag(15),
      },
    },
    prices: {
      rows: 120,
      columns: { product_id: reference(40), amount: money(90), valid_from: moment(-200, 20) },
    },
    orders: {
      rows: 300,
      columns: {
        customer_id: sometimes(92, reference(80)),
        state: oneOf("cart", "paid", "paid", "shipped", "shipped", "cancelled"),
        currency: oneOf("EUR", "GBP", "USD"),
        total: money(400),
        placed_at: moment(-200),
      },
    },
    line_items: {
      rows: 700,
      columns: {
        order_id: reference(300),
        product_id: reference(40),
        quantity: integer(1, 5),
        unit_price: money(90),
      },
    },
    refunds: { rows: 50, columns: { order_id: reference(300), amount: money(60), created_at: moment(-150) } },
    stock_moves: {
      rows: 300,
      columns: {
        product_id: reference(40),
        warehouse: oneOf("north", "south"),
        quantity: integer(-10, 14),
        moved_at: moment(-90),
      },
    },
    reviews: {
      rows: 150,
      columns: {
        product_id: reference(40),
        customer_id: reference(80),
        rating: integer(1, 5),
        approved: flag(85),
      },
    },
    exchange_rates: {
      rows: 20,
      columns: { currency: oneOf("EUR", "GBP"), rate: money(2), fetched_at: moment(-30) },
    },
  },
  objects: `
    CREATE VIEW completed_orders AS SELECT * FROM orders WHERE state IN ('paid', 'shipped');
    CREATE VIEW stock_levels AS SELECT product_id, warehouse, sum(quantity) AS on_hand FROM stock_moves GROUP BY 1, 2;
    CREATE MATERIALIZED VIEW product_ratings AS
      SELECT product_id, round(avg(rating), 2) AS rating, count(*) AS reviews FROM reviews WHERE approved GROUP BY 1;
    CREATE FUNCTION to_usd(amount numeric, code text) RETURNS numeric LANGUAGE sql STABLE AS $$
      SELECT amount * coalesce((SELECT rate FROM exchange_rates WHERE currency = code ORDER BY fetched_at DESC LIMIT 1), 1) $$;
    CREATE FUNCTION safe_ratio(a numeric, b numeric) RETURNS numeric LANGUAGE sql IMMUTABLE
      AS 'SELECT round(a / nullif(b, 0), 4)'`,
  views: {
    daily_sales: `
      SELECT date_trunc('day', o.placed_at) AS day, o.currency, count(DISTINCT o.id) AS orders,
        sum(li.quantity * li.unit_price) AS revenue
      FROM completed_orders o JOIN line_items li ON li.order_id = o.id
      GROUP BY 1, 2 ORDER BY 1 DESC, 2`,
    customer_lifetime_values: `
      WITH refunded AS (SELECT order_id, sum(amount) AS amount FROM refunds GROUP BY order_id)
      SELECT c.id, c.email, count(o.id) AS orders, min(o.placed_at) AS first_order_at, max(o.placed_at) AS last_order_at,
        coalesce(sum(o.total - coalesce(r.amount, 0)), 0) AS net,
        CASE WHEN count(o.id) = 0 THEN 'prospect' WHEN count(o.id) = 1 THEN 'new' ELSE 'repeat' END AS segment
      FROM customers c
      LEFT JOIN completed_orders o ON o.customer_id = c.id
      LEFT JOIN refunded r ON r.order_id = o.id
      WHERE NOT c.is_staff GROUP BY c.id`,
    catalogue: `
      WITH current_prices AS (
        SELECT DISTINCT ON (product_id) product_id, amount FROM prices
        WHERE valid_from <= now() ORDER BY product_id, valid_from DESC
      )
      SELECT p.id, p.name, p.attributes ->> 'colour' AS colour, cp.amount AS price, r.rating,
        EXISTS (SELECT 1 FROM stock_levels s WHERE s.product_id = p.id AND s.on_hand > 0) AS in_stock
      FROM products p JOIN current_prices cp ON cp.product_id = p.id
      LEFT JOIN product_ratings r ON r.product_id = p.id
      WHERE NOT p.discontinued`,
    best_sellers: `
      SELECT p.id, p.name, sum(li.quantity) AS units
      FROM line_items li JOIN orders o ON o.id = li.order_id JOIN products p ON p.id = li.product_id
      WHERE o.state <> 'cancelled' AND o.placed_at >= now() - interval '90 days'
      GROUP BY p.id ORDER BY units DESC, p.id LIMIT 10`,
    bought_together: `
      SELECT a.product_id, b.product_id AS other_id, count(*) AS times
      FROM line_items a JOIN line_items b ON b.order_id = a.order_id AND b.product_id <> a.product_id
      WHERE a.order_id IN (SELECT id FROM orders WHERE state <> 'cart')
      GROUP BY 1, 2 HAVING count(*) > 1`,
    revenue_by_country: `
      SELECT coalesce(c.country, 'unknown') AS country, sum(to_usd(o.total, o.currency)) AS usd,
        count(*) FILTER (WHERE o.state = 'cancelled') AS cancelled
      FROM orders o LEFT JOIN customers c ON c.id = o.customer_id GROUP BY 1`,
    retention_cohorts: `
      WITH firsts AS (
        SELECT customer_id, date_trunc('month', min(placed_at)) AS cohort FROM completed_orders GROUP BY customer_id
      ), active AS (
        SELECT DISTINCT customer_id, date_trunc('month', placed_at) AS month FROM completed_orders
      )
      SELECT f.cohort, a.month, count(*) AS customers
      FROM firsts f JOIN active a USING (customer_id) GROUP BY f.cohort, a.month ORDER BY 1, 2`,
    customer_ledger: `
      WITH entries AS (
        SELECT customer_id, 'order' AS kind, id, placed_at AS at, total AS amount FROM orders WHERE state <> 'cart'
        UNION ALL
        SELECT o.customer_id, 'refund', r.id, r.created_at, -r.amount FROM refunds r JOIN orders o ON o.id = r.order_id
      )
      SELECT *, sum(amount) OVER (PARTITION BY customer_id ORDER BY at, kind, id) AS balance FROM entries`,
    reorder_suggestions: `
      SELECT p.id, p.name, coalesce(stock.on_hand, 0) AS on_hand, sold.units,
        safe_ratio(stock.on_hand, sold.units / 28.0) AS days_of_cover
      FROM products p
      JOIN (SELECT li.product_id, sum(li.quantity) AS units
            FROM line_items li JOIN orders o ON o.id = li.order_id
            WHERE o.placed_at::date > current_date - 28 GROUP BY 1) sold ON sold.product_id = p.id
      LEFT JOIN (SELECT product_id, sum(quantity) AS on_hand FROM stock_moves GROUP BY 1) stock ON stock.product_id = p.id
      WHERE coalesce(stock.on_hand, 0) < sold.units * 2`,
    product_facets: `
      SELECT row_number() OVER (ORDER BY p.brand, a.key, a.value) AS id, p.brand, a.key, a.value,
        count(*) AS products, max(r.rating) AS best_rating
      FROM products p CROSS JOIN LATERAL jsonb_each_text(p.attributes) a
      LEFT JOIN product_ratings r ON r.product_id = p.id
      GROUP BY p.brand, a.key, a.value`,
    order_documents: `
      SELECT o.id, o.state, c.email,
        (SELECT json_agg(json_build_object('product', p.name, 'quantity', li.quantity) ORDER BY li.id)
         FROM line_items li JOIN products p ON p.id = li.product_id WHERE li.order_id = o.id) AS lines,
        (SELECT coalesce(sum(amount), 0) FROM refunds WHERE order_id = o.id) AS refunded
      FROM orders o LEFT JOIN customers c ON c.id = o.customer_id`,
    rfm_scores: `
      WITH facts AS (
        SELECT customer_id, max(placed_at) AS latest, count(*) AS frequency, sum(total) AS spent
        FROM orders WHERE customer_id IS NOT NULL AND state <> 'cart' GROUP BY customer_id
      )
      SELECT f.customer_id, c.email, current_date - latest::date AS days_since,
        ntile(5) OVER (ORDER BY frequency, customer_id) AS f, ntile(5) OVER (ORDER BY spent, customer_id) AS m
      FROM facts f JOIN customers c ON c.id = f.customer_id`,
    brand_shares: `
      WITH by_brand AS (
        SELECT p.brand, sum(li.quantity * li.unit_price) AS revenue,
          sum(li.quantity * li.unit_price) FILTER (WHERE p.discontinued) AS at_risk
        FROM line_items li LEFT JOIN products p ON p.id = li.product_id GROUP BY p.brand
      )
      SELECT brand, revenue, at_risk, round(100 * revenue / (SELECT sum(revenue) FROM by_brand), 1) AS percent
      FROM by_brand ORDER BY revenue DESC`,
    verified_reviews: `
      SELECT r.id, r.product_id, r.rating, r.rating - pr.rating AS above_average
      FROM reviews r JOIN product_ratings pr USING (product_id)
      WHERE EXISTS (
        SELECT 1 FROM orders o JOIN line_items li ON li.order_id = o.id
        WHERE o.customer_id = r.customer_id AND li.product_id = r.product_id)`,
    unbalanced_orders: `
      WITH lines AS (SELECT order_id, sum(quantity * unit_price) AS total FROM line_items GROUP BY order_id)
      SELECT coalesce(o.id, l.order_id) AS order_id, o.total AS charged, l.total AS itemised,
        CASE WHEN o.id IS NULL THEN 'no order' WHEN l.order_id IS NULL THEN 'no lines' ELSE 'mismatch' END AS problem
      FROM orders o FULL JOIN lines l ON l.order_id = o.id
      WHERE o.total IS DISTINCT FROM l.total`,
  },
};
