/** A shop whose groups have the same size at any scale: ten customers a team, five orders each, two items an order. */
export interface Shop {
  /** A multiple of 100. */
  customers: number;
  isPartitioned?: boolean;
}

export const SHOP_TABLES = ["customers", "orders", "items"] as const;
export type ShopTable = (typeof SHOP_TABLES)[number];

const ROWS_PER_CUSTOMER = { customers: 1, orders: 5, items: 10 };

/** No index but the primary keys, and no statistics unless a test gathers them. */
export function shopSchema({ isPartitioned }: Shop): string {
  const UNANALYZED = "WITH (autovacuum_enabled = off)";
  const table = (name: ShopTable, columns: string): string => {
    const create = `CREATE TABLE ${name} (id int PRIMARY KEY, ${columns})`;
    if (!isPartitioned) return `${create} ${UNANALYZED}`;
    // A third would put customers' partitions at the edge of the ten pages from which a table is analysed.
    const partitions = [0, 1].map(
      (n) =>
        `CREATE TABLE ${name}_${n} PARTITION OF ${name} FOR VALUES WITH (MODULUS 2, REMAINDER ${n}) ${UNANALYZED}`,
    );
    return [`${create} PARTITION BY HASH (id)`, ...partitions].join(";\n");
  };
  return `
    ${table("customers", "team int, referrer_id int, name varchar(30), email text, tags text[]")};
    ${table("orders", "customer_id int, status text, total numeric(10,2), weight float8, placed timestamptz")};
    ${table("items", "order_id bigint, batch int, quantity int")};
    CREATE VIEW paid_orders AS SELECT * FROM orders WHERE status = 'paid';
    CREATE FUNCTION with_tax(amount numeric) RETURNS numeric IMMUTABLE RETURN amount * 1.2;
    CREATE AGGREGATE product(numeric) (SFUNC = numeric_mul, STYPE = numeric)`;
}

/** A row's values but for its id, from a number `n`. Fifty orders in a row share a day, and one in fifty has no customer. */
function valuesOf(table: ShopTable, { customers }: Shop): string {
  const middle = (customers * ROWS_PER_CUSTOMER[table]) / 2;
  return {
    customers:
      "n / 10, n - 1, 'name' || n, 'User' || n || '@example.com', ARRAY['a' || n / 10, 'b' || n / 5]",
    orders: `CASE WHEN n % 50 <> 49 THEN n / 5 END, CASE WHEN n % 5 < 3 THEN 'paid' ELSE 'open' END, n % 50 + 1,
      n % 10 / 4.0, current_date + (n - ${middle}) * interval '1 day' / 50`,
    // Only items that will be changed lack a batch, so the NULL group is touched and does not grow.
    items: `n / 2, CASE WHEN n - ${middle} NOT BETWEEN 0 AND 9 THEN n / 10 END, n % 5 + 1`,
  }[table];
}

/** Adds the rows that are missing, for all customers or only the first few. */
export function shopData(shop: Shop, customers = shop.customers): string {
  return SHOP_TABLES.map(
    (table) => `INSERT INTO ${table} SELECT n, ${valuesOf(table, shop)}
      FROM generate_series(0, ${customers * ROWS_PER_CUSTOMER[table] - 1}) n ON CONFLICT DO NOTHING`,
  ).join(";\n");
}

/**
 * Inserts three rows, moves four to other groups and deletes three. They lie in the middle of the table,
 * where a scan that stops early from either end still shows.
 */
export function changeTenRows(shop: Shop, table: ShopTable, round: number): string {
  const count = shop.customers * ROWS_PER_CUSTOMER[table];
  const first = count / 2 + round * 10;
  const values = valuesOf(table, shop);
  const columns = {
    customers: "team, referrer_id, name, email, tags",
    orders: "customer_id, status, total, weight, placed",
    items: "order_id, batch, quantity",
  }[table];
  return `
    INSERT INTO ${table} SELECT n + ${count}, ${values} FROM generate_series(${first + 4}, ${first + 6}) n;
    UPDATE ${table} SET (${columns}) = (SELECT ${values} FROM (SELECT id + 13) moved (n))
    WHERE id BETWEEN ${first + 3} AND ${first + 6};
    DELETE FROM ${table} WHERE id BETWEEN ${first} AND ${first + 2}`;
}
