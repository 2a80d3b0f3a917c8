import { setTimeout } from "node:timers/promises";
import pino from "pino";
import { startMaintenance } from "../server/maintenance/service";
import { startMonitoring } from "../server/monitoring/service";
import { createView } from "../server/views/create";
import { dropView } from "../server/views/drop";
import { type Bench, type Line, median } from "./harness";
import { processorMs } from "./processor-time";
import { addStandIns } from "./stand-ins";

const size = (name: string, usual: number): number => Number(process.env[name] ?? usual);
const VIEWS = size("BENCH_VIEWS", 200);
const IDLE_VIEWS = size("BENCH_IDLE_VIEWS", 1000);
/** Of load on those views, and of rest. Whole minutes take in as many runs of each periodic job. */
const SECONDS = size("BENCH_SECONDS", 60);
const RATE = size("BENCH_RATE", 200);
const SCALE = size("BENCH_SCALE", 20);
const TARGET_SECONDS = 5;
const ROUNDS = 3;

const SHAPES = [
  (n: number) =>
    `SELECT bid, count(*), sum(abalance) FROM pgbench_accounts WHERE aid % ${n + 2} <> 0 GROUP BY bid`,
  (n: number) => `SELECT tid, count(*), avg(delta) FROM pgbench_history WHERE delta > ${-n} GROUP BY tid`,
  (n: number) =>
    `SELECT tid, tbalance - bbalance + ${n} AS gap FROM pgbench_tellers JOIN pgbench_branches USING (bid)`,
  (n: number) => `SELECT aid, abalance FROM pgbench_accounts WHERE abalance > ${4000 + n}`,
];

/** With all that `serve` does in the background. */
async function serving<Result>({ db, url }: Bench, work: () => Promise<Result>): Promise<Result> {
  const logger = pino({ level: "warn" }, process.stderr);
  const maintenance = startMaintenance(db, { logger });
  const stopMonitoring = startMonitoring({ url, logger, database: "bench", webhooks: [] });
  return work().finally(() => Promise.all([maintenance.stop(), stopMonitoring()]));
}

async function load({ pgbench }: Bench, seconds: number, options: string): Promise<number> {
  const report = await pgbench(...`-n -M prepared -c 4 -j 2 -T ${seconds} ${options}`.split(" "));
  return Number(/tps = ([\d.]+)/.exec(report)?.[1]);
}

/** The percentage of readings that are within target: one for each view, five times in each span of the target. */
async function shareWithinTarget(
  { run }: Bench,
  targetSeconds: number,
  until: Promise<unknown>,
): Promise<number> {
  const shares: number[] = [];
  const hasEnded = until.then(() => true);
  while (!(await Promise.race([hasEnded, setTimeout(targetSeconds * 200, false)]))) {
    const [reading] = await run(
      "SELECT 100 * avg((lag <= target_lag)::integer) AS share FROM tidemark.views",
    );
    shares.push(Number(reading?.share));
  }
  return shares.reduce((sum, share) => sum + share) / shares.length;
}

const withinTarget = (what: string, share: number): Line => ({
  what,
  unit: "% of the time",
  tidemark: share,
  against: "always",
  reference: 100,
});

async function* manyViews(bench: Bench): AsyncGenerator<Line> {
  // A fast refresh costs the same on a larger table, and filling and verifying so many views would not.
  await bench.pgbench("-i", "-q", "-s", "2");
  const views = Array.from({ length: VIEWS }, (_, n) => ({
    name: `busy${n}`,
    query: SHAPES[n % SHAPES.length]?.(n) ?? "",
  }));
  for (const view of views) await createView(bench.db, { ...view, targetLag: `${TARGET_SECONDS}s` });
  const writing = (): Promise<number> => load(bench, SECONDS, `-R ${RATE}`);
  const share = await serving(bench, () => shareWithinTarget(bench, TARGET_SECONDS, writing()));
  for (const { name } of views) await bench.verify(name);
  for (const { name } of views) await dropView(bench.db, name);
  yield withinTarget(`${VIEWS} views within a ${TARGET_SECONDS} s target, pgbench at ${RATE} tps`, share);
}

async function* writersWithShortLag(bench: Bench): AsyncGenerator<Line> {
  const { db, run } = bench;
  await bench.pgbench("-i", "-q", "-s", String(SCALE));
  const query = "SELECT bid, count(*), sum(abalance), avg(abalance) FROM pgbench_accounts GROUP BY bid";
  const write = (): Promise<number> => load(bench, Math.ceil(SECONDS / 12), "-N");
  const hasPeer = (await run("SELECT FROM pg_available_extensions WHERE name = 'pg_ivm'")).length > 0;
  if (hasPeer) await run("CREATE EXTENSION pg_ivm");
  const withPeer = async (): Promise<number> => {
    await run(`SELECT pgivm.create_immv('peer', '${query}')`);
    return write().finally(() => run("DROP TABLE peer"));
  };
  // The first writes to freshly loaded pages are slower, whoever makes them.
  await write();
  const rounds: Record<"no view" | "pg_ivm" | "tps" | "share", number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const peers = { "no view": await write(), pg_ivm: hasPeer ? await withPeer() : Number.NaN };
    await createView(db, { name: "totals", query, targetLag: "1s" });
    const [tps, share] = await serving(bench, () => {
      const writing = write();
      return Promise.all([writing, shareWithinTarget(bench, 1, writing)]);
    });
    rounds.push({ ...peers, tps, share });
    await bench.verify("totals");
    await dropView(db, "totals");
  }
  const figure = (name: keyof (typeof rounds)[number]): number => median(rounds.map((round) => round[name]));
  for (const against of hasPeer ? (["no view", "pg_ivm"] as const) : (["no view"] as const)) {
    const what = "pgbench -N, a 1 s lag held";
    yield { what, unit: "tps", tidemark: figure("tps"), against, reference: figure(against) };
  }
  yield withinTarget("That view within its target", figure("share"));
}

async function* atRest(bench: Bench): AsyncGenerator<Line> {
  await addStandIns(bench.db, 1, IDLE_VIEWS);
  await bench.run("VACUUM ANALYZE");
  await bench.run("CHECKPOINT");
  const usedMs = await serving(bench, async () => {
    // Every task has a round at the start, and each connection has yet to plan its statements.
    do await setTimeout(SECONDS * 250);
    while ((await bench.run("SELECT FROM tidemark.tasks WHERE started_at IS NOT NULL")).length > 0);
    const before = await processorMs(bench);
    await setTimeout(SECONDS * 1000);
    return (await processorMs(bench)) - before;
  });
  yield {
    what: `Idle with ${IDLE_VIEWS} views, database included`,
    unit: "% of a core",
    tidemark: (100 * usedMs) / (SECONDS * 1000),
    against: "the target",
    reference: 2,
  };
}

export async function* scheduler(bench: Bench): AsyncGenerator<Line> {
  if (VIEWS > 0) yield* manyViews(bench);
  if (SCALE > 0) yield* writersWithShortLag(bench);
  if (IDLE_VIEWS > 0) yield* atRest(bench);
}
