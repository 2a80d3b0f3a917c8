import type { RefreshMethod } from "../views/install-plan";
import type { RetentionPeriod } from "../views/retention/period";

export interface DemoView {
  name: string;
  query: string;
  refresh?: RefreshMethod;
  /** Null is on demand. */
  targetLag: string | null;
  retention: RetentionPeriod;
}

/** Nothing schedules it, so it holds the log of orders. */
export const LAGGARD = "daily_revenue";

export const DEMO_VIEWS: DemoView[] = [
  {
    name: "product_sales",
    query: `SELECT p.category, p.name AS product, sum(i.quantity) AS units, sum(i.amount) AS revenue
FROM order_items i JOIN products p ON p.id = i.product_id
GROUP BY p.category, p.name`,
    targetLag: "10s",
    retention: 7,
  },
  {
    name: "customer_spending",
    query: `SELECT c.id, c.name, c.region, coalesce(o.orders, 0) AS orders, o.spent, o.last_order
FROM customers c
LEFT JOIN (SELECT customer_id, count(*) AS orders, sum(total) AS spent, max(placed_on) AS last_order
           FROM orders GROUP BY customer_id) o ON o.customer_id = c.id`,
    targetLag: "30s",
    retention: 90,
  },
  {
    name: "open_orders",
    query: `SELECT o.id, c.name AS customer, c.region, o.total
FROM orders o JOIN customers c ON c.id = o.customer_id
WHERE o.status = 'open'`,
    targetLag: "15s",
    retention: null,
  },
  {
    name: "low_stock",
    query: "SELECT id, name, stock FROM products WHERE stock < 15",
    targetLag: "20s",
    retention: 1,
  },
  {
    name: LAGGARD,
    query: `SELECT placed_on, count(*) AS orders, sum(total) AS revenue, avg(total) AS average_order
FROM orders GROUP BY placed_on`,
    // Within minutes its backlog outgrows the table, and FORCE would choose a complete refresh.
    refresh: "fast",
    targetLag: null,
    retention: -1,
  },
];
