import { sql } from "drizzle-orm";
import { insertSamples, SERIES } from "../server/maintenance/samples/series";
import type { Bench, Line } from "./harness";
import { addViews } from "./many-views";
import { PAGES, timePage } from "./page-reads";

const [FEW, MANY] = [500, 5000];

/** Leaves a change pending for every view, and a quarter of an hour of samples. */
export async function bringToLife({ db, run }: Pick<Bench, "db" | "run">): Promise<void> {
  for (const { name } of await run("SELECT table_name AS name FROM tidemark.logs"))
    await run(`INSERT INTO ${name} VALUES (1, 1)`);
  for (const series of SERIES) {
    await db.delete(series.table);
    await db.execute(sql`
      WITH reading AS MATERIALIZED (${series.reading})
      ${insertSamples(series)} SELECT now() - ago * interval '10 seconds', 0, reading.*
      FROM generate_series(89, 0, -1) AS ago, reading ORDER BY ago DESC`);
  }
  await run("VACUUM ANALYZE");
}

async function timePages(bench: Bench): Promise<number[]> {
  await bringToLife(bench);
  const times: number[] = [];
  for (const requests of Object.values(PAGES)) times.push(await timePage(bench.db, requests));
  return times;
}

/** One poll of each page, with ten times the views and logs. */
export async function* pages(bench: Bench): AsyncGenerator<Line> {
  await addViews(bench.db, 1, FEW);
  const few = await timePages(bench);
  await addViews(bench.db, FEW + 1, MANY);
  const many = await timePages(bench);
  for (const [index, page] of Object.keys(PAGES).entries()) {
    yield {
      what: `${page}, with ${MANY} views`,
      unit: "ms",
      tidemark: many[index] ?? Number.NaN,
      against: `With ${FEW}`,
      reference: few[index] ?? Number.NaN,
    };
  }
}
