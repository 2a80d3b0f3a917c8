import { createView } from "../server/views/create";
import { dropView } from "../server/views/drop";
import { type Bench, type Line, median } from "./harness";
import { writeShapes } from "./write-shapes";

const QUERY = "SELECT bid, count(*), sum(abalance), avg(abalance) FROM pgbench_accounts GROUP BY bid";
const ROUNDS = 5;

interface Contender {
  setUp(): Promise<unknown>;
  tearDown(): Promise<unknown>;
}

function tidemarkViews({ db, verify }: Bench, count: number): Contender {
  const names = Array.from({ length: count }, (_, index) => `totals${index}`);
  return {
    async setUp(): Promise<void> {
      for (const name of names) await createView(db, { name, query: QUERY, refresh: "fast" });
    },
    async tearDown(): Promise<void> {
      await verify("totals0");
      for (const name of names) await dropView(db, name);
    },
  };
}

export async function* writers(bench: Bench): AsyncGenerator<Line> {
  const { run, time, pgbench } = bench;
  await pgbench("-i", "-q", "-s", "20");
  const contenders: Record<string, Contender> = {
    "no view": { setUp: async () => {}, tearDown: async () => {} },
    "one view": tidemarkViews(bench, 1),
    "20 views": tidemarkViews(bench, 20),
  };
  if ((await run("SELECT FROM pg_available_extensions WHERE name = 'pg_ivm'")).length > 0) {
    await run("CREATE EXTENSION pg_ivm");
    contenders.pg_ivm = {
      setUp: () => run(`SELECT pgivm.create_immv('peer', '${QUERY}')`),
      tearDown: () => run("DROP TABLE peer"),
    };
  }

  // Contenders take turns, so that a machine which speeds up or slows down favours none.
  const samples: { name: string; tps: number; ms: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, { setUp, tearDown }] of Object.entries(contenders)) {
      await setUp();
      await run("VACUUM pgbench_accounts");
      await run("CHECKPOINT");
      await pgbench("-n", "-N", "-M", "prepared", "-c", "4", "-j", "2", "-T", "3");
      const report = await pgbench("-n", "-N", "-M", "prepared", "-c", "4", "-j", "2", "-T", "3");
      const ms = await time("UPDATE pgbench_accounts SET abalance = abalance + 1 WHERE aid <= 200000");
      samples.push({ name, tps: Number(/tps = ([\d.]+)/.exec(report)?.[1]), ms });
      await tearDown();
    }
  }

  const figure = (wanted: string, unit: "ms" | "tps"): number =>
    median(samples.filter(({ name }) => name === wanted).map((sample) => sample[unit]));
  for (const [what, name, unit, peers] of [
    ["pgbench -N, one view", "one view", "tps", ["no view", "pg_ivm"]],
    ["pgbench -N, 20 views", "20 views", "tps", ["one view"]],
    ["UPDATE of 200,000 rows", "one view", "ms", ["no view", "pg_ivm"]],
  ] as const) {
    for (const against of peers.filter((peer) => peer in contenders))
      yield { what, unit, tidemark: figure(name, unit), against, reference: figure(against, unit) };
  }
  yield* writeShapes(bench);
}
