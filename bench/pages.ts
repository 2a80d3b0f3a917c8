import { execFileSync } from "node:child_process";
import { startServe } from "../e2e/support/server";
import { scrapeAll } from "../server/monitoring/metrics/scrape";
import type { Bench, Line } from "./harness";
import { fillHistory, fillLogs } from "./page-data";
import { PAGES, pollPage, typicalTime } from "./page-reads";
import { addStandIns } from "./stand-ins";

const [FEW, MANY] = [500, 5000];
const LOG_ROWS = 5000;
const MEMORY_LIMIT_MB = 300;

type Times = Map<string, number>;

async function timeEverything({ db, cli }: Bench, views: number): Promise<Times> {
  const times: Times = new Map();
  // These two come first, since they pass over a sample that is no longer recent.
  times.set("`status`", await typicalTime(() => cli("status")));
  let series: string[] = [];
  const scrapeMs = await typicalTime(async () => {
    series = (await (await scrapeAll([{ name: "bench", db }])).metrics()).match(/^tidemark_\w+/gm) ?? [];
  });
  const described = series.filter((name) => name === "tidemark_view_last_refresh_timestamp_seconds").length;
  if (described !== views) throw new Error(`/metrics describes ${described} of ${views} views.`);
  times.set("`/metrics`, per 1,000 series", (1000 * scrapeMs) / series.length);
  for (const [page, requests] of Object.entries(PAGES))
    times.set(page, await typicalTime(() => pollPage(db, requests)));
  return times;
}

/** A view that is in any other state is cheaper to look at. */
async function requireAllStale({ run }: Bench): Promise<void> {
  const [other] = await run("SELECT name, state_reason FROM tidemark.views WHERE state <> 'stale' LIMIT 1");
  if (other) throw new Error(`${other.name} is not merely stale: ${other.state_reason}`);
}

/** The largest resident size of `tidemark serve` while it answers every page, scrapes and exports. */
async function serverMegabytes({ url }: Bench): Promise<number> {
  const server = await startServe(url);
  const headers = { Authorization: `Bearer ${new URL(server.url).searchParams.get("token")}` };
  const reads = Object.values(PAGES)
    .flat()
    .map(([name, input]) => `/api/${name}?${new URLSearchParams(input as Record<string, string>)}`);
  const pages = ["/", "/logs", "/logs/1", "/views", "/views/1", "/views/new", "/graph", "/retention"];
  let kilobytes = 0;
  try {
    for (let round = 0; round < 3; round++) {
      for (const path of [...pages, ...reads, "/metrics", "/api/export?list=retention"]) {
        const response = await fetch(server.origin + path, { headers });
        const text = await response.text();
        if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
        kilobytes = Math.max(kilobytes, Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])));
      }
    }
  } finally {
    await server.stop();
  }
  return kilobytes / 1024;
}

/** One poll of each page, `status` and a scrape, with ten times the history, then the log, then the views. */
export async function* pages(bench: Bench): AsyncGenerator<Line> {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: ["ignore", "ignore", "inherit"] });
  await addStandIns(bench.db, 1, FEW);
  await bench.run("VACUUM ANALYZE");
  await fillLogs(bench, LOG_ROWS);
  await fillHistory(bench, 1);
  await requireAllStale(bench);
  const usual = await timeEverything(bench, FEW);
  async function* compare(change: string, views = FEW): AsyncGenerator<Line> {
    for (const [what, tidemark] of await timeEverything(bench, views)) {
      const reference = usual.get(what) ?? Number.NaN;
      yield { what: `${what}, with 10x the ${change}`, unit: "ms", tidemark, against: "1x", reference };
    }
  }

  await fillHistory(bench, 10);
  yield* compare("history");

  await fillLogs(bench, 10 * LOG_ROWS);
  await fillHistory(bench, 1);
  yield* compare("log");

  await addStandIns(bench.db, FEW + 1, MANY);
  await bench.run("VACUUM ANALYZE");
  await fillLogs(bench, LOG_ROWS);
  await fillHistory(bench, 1);
  yield* compare(`views (${MANY})`, MANY);
  yield {
    what: `Server memory, with ${MANY} views`,
    unit: "MB",
    tidemark: await serverMegabytes(bench),
    against: "the target",
    reference: MEMORY_LIMIT_MB,
  };
}
