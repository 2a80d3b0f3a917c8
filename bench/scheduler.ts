import { setTimeout } from "node:timers/promises";
import pino from "pino";
import { startMaintenance } from "../server/maintenance/service";
import { createView } from "../server/views/create";
import { dropView } from "../server/views/drop";
import { type Bench, elapsed, type Line, median } from "./harness";
import { processorMs } from "./processor-time";

const size = (name: string, usual: number): number => Number(process.env[name] ?? usual);
const VIEWS = size("BENCH_VIEWS", 200);
const IDLE_VIEWS = size("BENCH_IDLE_VIEWS", 1000);
const SECONDS = size("BENCH_SECONDS", 60);
const RATE = size("BENCH_RATE", 200);
const SCALE = size("BENCH_SCALE", 10);
const TARGET_SECONDS = 5;
const VIEWS_PER_IDLE_TABLE = 20;

const SHAPES = [
  (n: number) =>
    `SELECT bid, count(*), sum(abalance) FROM pgbench_accounts WHERE aid % ${n + 2} <> 0 GROUP BY bid`,
  (n: number) => `SELECT tid, count(*), avg(delta) FROM pgbench_history WHERE delta > ${-n} GROUP BY tid`,
  (n: number) =>
    `SELECT tid, tbalance - bbalance + ${n} AS gap FROM pgbench_tellers JOIN pgbench_branches USING (bid)`,
  (n: number) => `SELECT aid, abalance FROM pgbench_accounts WHERE abalance > ${4000 + n}`,
];

async function scheduled<Result>({ db }: Bench, work: () => Promise<Result>): Promise<Result> {
  const maintenance = startMaintenance(db, { logger: pino({ level: "warn" }, process.stderr) });
  return work().finally(maintenance.stop);
}

async function load({ pgbench }: Bench, seconds: number, ...options: string[]): Promise<number> {
  const report = await pgbench(
    "-n",
    "-M",
    "prepared",
    "-c",
    "4",
    "-j",
    "2",
    "-T",
    String(seconds),
    ...options,
  );
  return Number(/tps = ([\d.]+)/.exec(report)?.[1]);
}

/** The percentage of readings, one for each view every half second, that are within target. */
async function shareWithinTarget({ run }: Bench, until: Promise<unknown>): Promise<number> {
  const shares: number[] = [];
  const hasEnded = until.then(() => true);
  while (!(await Promise.race([hasEnded, setTimeout(500, false)]))) {
    const [reading] = await run(
      "SELECT 100 * avg((lag <= target_lag)::integer) AS share FROM tidemark.views",
    );
    shares.push(Number(reading?.share));
  }
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

async function* underLoad(bench: Bench): AsyncGenerator<Line> {
  const views = Array.from({ length: VIEWS }, (_, n) => ({
    name: `busy${n}`,
    query: SHAPES[n % SHAPES.length]?.(n) ?? "",
  }));
  for (const view of views) await createView(bench.db, { ...view, targetLag: `${TARGET_SECONDS}s` });
  const share = await scheduled(bench, () =>
    shareWithinTarget(bench, load(bench, SECONDS, "-R", String(RATE))),
  );
  for (const { name } of views) await bench.verify(name);
  for (const { name } of views) await dropView(bench.db, name);
  const what = `${VIEWS} views within a ${TARGET_SECONDS} s target, pgbench at ${RATE} tps`;
  yield { what, unit: "% of the time", tidemark: share, against: "always", reference: 100 };
}

async function* writersWithShortLag(bench: Bench): AsyncGenerator<Line> {
  const query = "SELECT bid, count(*), sum(abalance), avg(abalance) FROM pgbench_accounts GROUP BY bid";
  const write = (): Promise<number> => load(bench, Math.ceil(SECONDS / 6), "-N");
  const rounds: { bare: number; tps: number; share: number }[] = [];
  for (let round = 0; round < 3; round++) {
    const bare = await write();
    await createView(bench.db, { name: "totals", query, targetLag: "1s" });
    const [tps, share] = await scheduled(bench, () => {
      const writing = write();
      return Promise.all([writing, shareWithinTarget(bench, writing)]);
    });
    rounds.push({ bare, tps, share });
    await bench.verify("totals");
    await dropView(bench.db, "totals");
  }
  const figure = (name: "bare" | "tps" | "share"): number => median(rounds.map((round) => round[name]));
  yield {
    what: "pgbench -N, a 1 s lag held",
    unit: "tps",
    tidemark: figure("tps"),
    against: "no view",
    reference: figure("bare"),
  };
  yield {
    what: "That view within its target",
    unit: "% of the time",
    tidemark: figure("share"),
    against: "always",
    reference: 100,
  };
}

async function* atRest(bench: Bench): AsyncGenerator<Line> {
  const statusMs: number[] = [];
  for (let n = 0; n < IDLE_VIEWS; n++) {
    const table = `quiet${Math.floor(n / VIEWS_PER_IDLE_TABLE)}`;
    await bench.run(`CREATE TABLE IF NOT EXISTS ${table} AS SELECT generate_series(1, 100) AS n`);
    await createView(bench.db, { name: `idle${n}`, query: `SELECT sum(n) FROM ${table} WHERE n <> ${n}` });
    if (n + 1 !== Math.ceil(IDLE_VIEWS / 10) && n + 1 !== IDLE_VIEWS) continue;
    await bench.run("VACUUM ANALYZE");
    const times: number[] = [];
    for (let round = 0; round < 3; round++) times.push(await elapsed(() => bench.cli("status")));
    statusMs.push(median(times));
  }
  const [few = Number.NaN, many = Number.NaN] = statusMs;
  yield {
    what: `status, ${IDLE_VIEWS} views`,
    unit: "ms",
    tidemark: many,
    against: "a tenth of them",
    reference: few,
  };

  const usedMs = await scheduled(bench, async () => {
    // The first rounds of every task run at the start.
    await setTimeout(SECONDS * 500);
    const before = await processorMs(bench);
    await setTimeout(SECONDS * 2000);
    return (await processorMs(bench)) - before;
  });
  const what = `Idle with ${IDLE_VIEWS} views, database included`;
  yield {
    what,
    unit: "% of a core",
    tidemark: (100 * usedMs) / (SECONDS * 2000),
    against: "the target",
    reference: 2,
  };
}

export async function* scheduler(bench: Bench): AsyncGenerator<Line> {
  await bench.pgbench("-i", "-q", "-s", String(SCALE));
  if (VIEWS > 0) {
    yield* underLoad(bench);
    yield* writersWithShortLag(bench);
  }
  if (IDLE_VIEWS > 0) yield* atRest(bench);
}
