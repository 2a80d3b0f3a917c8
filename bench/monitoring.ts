import { databaseClock } from "../server/maintenance/clock";
import { samplerJob } from "../server/maintenance/samples/job";
import { SERIES } from "../server/maintenance/samples/series";
import { scrapeAll } from "../server/monitoring/metrics/scrape";
import { type Bench, elapsed, type Line, median } from "./harness";
import { addViews } from "./many-views";

const VIEWS = Number(process.env.VIEWS ?? 200);
/** Enough for the audit to be trimmed once on the way. */
const REFRESHES = 1000;

async function* auditedRefresh({ run, time }: Bench): AsyncGenerator<Line> {
  await run("SET application_name = 'shop'");
  await run("SELECT tidemark.write_audit('refresh', NULL, NULL) FROM generate_series(1, 10000)");
  const total = { shop: 0, tidemark: 0 };
  for (let round = 0; round < REFRESHES; round++) {
    // A server's refreshes are not audited.
    for (const caller of ["shop", "tidemark"] as const) {
      await run(`SET application_name = '${caller}'`);
      await run("INSERT INTO sales_1 VALUES (1, 1)");
      total[caller] += await time("SELECT FROM tidemark.refresh('report_1')");
    }
  }
  yield {
    what: "Audited refresh of one row",
    unit: "ms",
    tidemark: total.shop / REFRESHES,
    against: "not audited",
    reference: total.tidemark / REFRESHES,
  };
}

export async function* monitoring(bench: Bench): AsyncGenerator<Line> {
  const { db } = bench;
  await addViews(db, 1, VIEWS);
  for (const series of SERIES) await samplerJob({ db, clock: databaseClock }, series, 1).run();
  const scrape = async (): Promise<void> => {
    const text = await (await scrapeAll([{ name: "bench", db }])).metrics();
    if (!text.includes("tidemark_view_lag_seconds{")) throw new Error("The scrape holds no lag.");
  };
  yield {
    what: `/metrics, ${VIEWS} views`,
    unit: "ms",
    tidemark: median([await elapsed(scrape), await elapsed(scrape), await elapsed(scrape)]),
    against: "reading tidemark.views",
    reference: await bench.time("SELECT name, state, lag, pending_rows FROM tidemark.views"),
  };
  yield* auditedRefresh(bench);
}
