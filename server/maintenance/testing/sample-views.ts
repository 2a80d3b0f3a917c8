import type { TestDatabase } from "../../testing/database";
import { createView } from "../../views/create";

/** Table `name` (n integer), its log, and view `<name>_total` over it. Ids go up from 1 with each call. */
export async function addSummedTable(
  t: TestDatabase,
  name: string,
  targetLag: string | null = null,
): Promise<void> {
  await t.run(`CREATE TABLE ${name} (n integer)`);
  await createView(t.db, { name: `${name}_total`, query: `SELECT sum(n) AS total FROM ${name}`, targetLag });
}

/** Leaves rows in the table's log that its view has consumed. */
export async function addConsumedRows({ run }: TestDatabase, name: string, rows: number): Promise<void> {
  await run(`INSERT INTO ${name} SELECT generate_series(1, ${rows})`);
  await run(`SELECT tidemark.refresh('${name}_total')`);
}

/** Inserts a row, and backdates the table's log so that its view lags by this much. */
export async function addLag({ run, value }: TestDatabase, name: string, lag: string): Promise<void> {
  await run(`INSERT INTO ${name} VALUES (1)`);
  await run(
    `UPDATE tidemark.log_${await value(`SELECT tidemark.log_id('${name}')`)} SET at = now() - interval '${lag}'`,
  );
}
