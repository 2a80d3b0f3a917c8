import { sql } from "drizzle-orm";
import type { Database } from "../server/database/connect";
import { createView } from "../server/views/create";

const VIEWS_PER_TABLE = 25;

/** Adds views `from` to `to`, 25 on each table. Every tenth is refreshed on demand. */
export async function addViews(db: Database, from: number, to: number): Promise<void> {
  for (let number = from; number <= to; number++) {
    const table = `sales_${Math.ceil(number / VIEWS_PER_TABLE)}`;
    if (number % VIEWS_PER_TABLE === 1) {
      await db.execute(
        sql.raw(`CREATE TABLE ${table} AS SELECT n % 50 AS shop, n AS amount FROM generate_series(1, 100) n`),
      );
    }
    await createView(db, {
      name: `report_${number}`,
      query: `SELECT shop, amount FROM ${table} WHERE shop = ${number % 50}`,
      targetLag: number % 10 === 0 ? null : "1 hour",
    });
  }
}
