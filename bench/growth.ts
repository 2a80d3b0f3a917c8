import { createView } from "../server/views/create";
import { type Bench, type Line, median } from "./harness";

const [SMALL, LARGE] = [200_000, 2_000_000];
const HELD_LOG_ROWS = 10_000_000;

const QUERIES = {
  Aggregate: "SELECT shop, count(*), sum(amount) FROM sales GROUP BY 1",
  Join: "SELECT id, amount, city FROM sales JOIN shops USING (shop)",
};

/** A refresh of 100 changed rows, while what it should not depend on grows. */
export async function* growth({ db, run, time, verify }: Bench): AsyncGenerator<Line> {
  const views = Object.keys(QUERIES);
  const addSales = (from: number, to: number): Promise<unknown> =>
    run(`INSERT INTO sales SELECT n, n % 1000, n % 97 FROM generate_series(${from}, ${to}) n`);
  async function measure(): Promise<number[]> {
    for (const view of views) await run(`SELECT tidemark.refresh('${view}', 'force')`);
    await run("VACUUM ANALYZE");
    const times: number[][] = views.map(() => []);
    for (let round = 1; round <= 25; round++) {
      await run(`UPDATE sales SET amount = amount + 1
        WHERE id = ANY (ARRAY(SELECT generate_series(${round}, ${SMALL}, ${SMALL / 100})))`);
      for (const [index, view] of views.entries())
        times[index]?.push(await time(`SELECT tidemark.refresh('${view}')`));
    }
    return times.map(median);
  }
  const compare = (what: string, times: number[], against: string, before: number[]): Line[] =>
    views.map((view, index) => ({
      what: `${view}, 100 rows changed, ${what}`,
      unit: "ms",
      tidemark: times[index] ?? Number.NaN,
      against,
      reference: before[index] ?? Number.NaN,
    }));

  await run("CREATE TABLE shops AS SELECT n AS shop, 'city ' || n AS city FROM generate_series(0, 999) n");
  await run("ALTER TABLE shops ADD PRIMARY KEY (shop)");
  await run("CREATE TABLE sales (id integer PRIMARY KEY, shop integer, amount integer)");
  await addSales(1, SMALL);
  for (const [name, query] of Object.entries(QUERIES)) await createView(db, { name, query, refresh: "fast" });
  const small = await measure();
  await addSales(SMALL + 1, LARGE);
  const large = await measure();
  yield* compare("2 million rows", large, "200,000 rows", small);

  await run("UPDATE tidemark.settings SET cap_floor = pg_size_bytes('100GB')");
  await createView(db, { name: "forgotten", query: "SELECT sum(amount) FROM sales", refresh: "fast" });
  for (let logged = 0; logged < HELD_LOG_ROWS; logged += 1_000_000) {
    await run("INSERT INTO sales SELECT -n, 0, 0 FROM generate_series(1, 500000) n");
    await run("DELETE FROM sales WHERE id < 0");
    for (const view of views) await run(`SELECT tidemark.refresh('${view}')`);
    await run("SELECT tidemark.maintain()");
  }
  const held = await measure();
  const [log] = await run("SELECT max(row_count)::float8 AS rows FROM tidemark.logs");
  if (Number(log?.rows) < 0.9 * HELD_LOG_ROWS) throw new Error("The log was not held.");
  yield* compare("10 million log rows held", held, "none held", large);
  for (const view of views) await verify(view);
}
