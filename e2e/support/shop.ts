import { databaseClock } from "../../server/maintenance/clock";
import { samplerJob } from "../../server/maintenance/samples/job";
import { SERIES } from "../../server/maintenance/samples/series";
import { createView } from "../../server/views/create";
import type { TestDatabase } from "./fixtures";

export const TOTALS =
  "SELECT customer, count(*) AS orders, sum(amount) AS total FROM orders GROUP BY customer";

export async function addOrders({ sql }: TestDatabase, count: number): Promise<void> {
  await sql(`INSERT INTO orders SELECT n % 7, n FROM generate_series(1, ${count}) n`);
}

export async function createOrders(database: TestDatabase): Promise<void> {
  await database.sql("CREATE TABLE orders (customer integer, amount integer)");
  await addOrders(database, 5000);
}

/** Table orders, and views of it that nothing refreshes unasked. */
export async function createShop(database: TestDatabase, views = ["totals"]): Promise<void> {
  await createOrders(database);
  for (const name of views)
    await createView(database.db, { name, query: TOTALS, refresh: "fast", targetLag: null });
}

/** Takes the samples that the server would take within ten seconds. */
export async function sampleNow({ db }: TestDatabase): Promise<void> {
  for (const series of SERIES) await samplerJob({ db, clock: databaseClock }, series, 0).run();
}

/** Counted in the log itself, not by the code that feeds the pages. */
export const logRows = ({ sql }: TestDatabase): Promise<unknown> =>
  sql("SELECT count(*) FROM tidemark.log_1");

export const differingRows = ({ sql }: TestDatabase, view: string, query = TOTALS): Promise<unknown> =>
  sql(
    `SELECT count(*) FROM ((TABLE ${view} EXCEPT ALL ${query}) UNION ALL (${query} EXCEPT ALL TABLE ${view})) differing`,
  );
