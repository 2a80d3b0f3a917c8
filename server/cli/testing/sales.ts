import type { Database } from "../../database/connect";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { createView } from "../../views/create";
import { cliOn } from "./cli";

export interface Sales extends TestDatabase {
  cli: ReturnType<typeof cliOn>;
}

export const TOTALS = "SELECT region, sum(amount) AS total FROM sales GROUP BY region";

/** A table of three sales, with an on-demand view of their totals under each of these names. */
export async function salesDatabase(...views: string[]): Promise<Sales> {
  const build = async (db: Database): Promise<void> => {
    await db.$client.unsafe(`CREATE TABLE sales (region text, amount integer);
                             INSERT INTO sales VALUES ('north', 1), ('north', 2), ('south', 4)`);
    for (const name of views) await createView(db, { name, query: TOTALS, targetLag: null });
  };
  const database = await testDatabase({ fixture: { key: `sales: ${views}`, build } });
  return { ...database, cli: cliOn(database.url) };
}

/** Every object that a command could leave in the database, with Tidemark's own records and the sales. */
export async function leftovers({ run, value }: TestDatabase): Promise<unknown[]> {
  const catalogs = ["pg_namespace", "pg_class", "pg_proc", "pg_type", "pg_trigger"];
  const objects = await run(`SELECT ${catalogs.map((name) => `(SELECT count(*) FROM ${name}) AS ${name}`)}`);
  if (!(await value("SELECT to_regclass('sales')"))) return objects;
  return [
    objects,
    await run("TABLE tidemark.mviews"),
    await run("TABLE tidemark.mlogs"),
    await run("TABLE sales"),
  ];
}
