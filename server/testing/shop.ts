import type { Database } from "../database/connect";
import { createView, type NewView } from "../views/create";
import { type Session, type TestDatabase, testDatabase } from "./database";
import { refreshAndCompare } from "./views";

export const SHOP = `
  CREATE TABLE customers (id int PRIMARY KEY, region text, note text);
  CREATE TABLE orders (id int, customer_id int, total int, discount int, note text);
  INSERT INTO customers SELECT n, 'r' || n % 3 FROM generate_series(1, 12) n;
  INSERT INTO orders SELECT n, n % 10, n * 10, n % 7 FROM generate_series(1, 40) n`;

/** An aggregate over a left join to a grouped subquery, which uses all three of the compiler's rules. */
export const SALES = `SELECT c.region, count(*) AS customers, sum(o.spent) AS spent, max(o.saved) AS saved
  FROM customers c LEFT JOIN (
    SELECT customer_id, sum(total) AS spent, sum(discount) AS saved FROM orders GROUP BY customer_id
  ) o ON o.customer_id = c.id GROUP BY c.region`;

export const NEW_ORDER = "INSERT INTO orders VALUES (100, 3, 77, 5)";

export const everyKindOfWrite = (table = "orders"): string => `
  INSERT INTO ${table} VALUES (101, 4, 13, 2), (102, 11, 17, 3);
  UPDATE ${table} SET id = 200, customer_id = 5 WHERE id IN (7, 101);
  DELETE FROM ${table} WHERE id = 8`;

export interface Shop extends TestDatabase {
  /** Refreshes `sales` from SQL, expects it to equal its query, and returns the refresh's statistics. */
  check(method?: string, session?: Session): Promise<Record<string, unknown>>;
}

/** Two small tables, the view `sales` over them, and `expected`, the same query as a plain view. */
export async function shop(view: Partial<NewView> = {}, schema = SHOP, server?: string): Promise<Shop> {
  const build = async (db: Database): Promise<void> => {
    await db.$client.unsafe(`${schema}; CREATE VIEW expected AS ${view.query ?? SALES}`);
    await createView(db, { name: "sales", query: SALES, ...view });
  };
  const database = await testDatabase({ server, fixture: { key: JSON.stringify([view, schema]), build } });
  return {
    ...database,
    check: (method = "fast", session = database.run) =>
      refreshAndCompare(session, "public.sales", "TABLE public.expected", method),
  };
}
