import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "../errors";
import type { TestCluster } from "../testing/cluster";
import { runOnce, type TestDatabase } from "../testing/database";
import { Dice } from "../testing/dice";
import type { Actor } from "./actor";
import { designer, migrator, stopper } from "./migrations";
import { auditor, purger } from "./purgers";
import { plainReader, realTimeReader, refresher } from "./readers";
import { serverProcess } from "./server-process";
import { writer } from "./writers";

export interface Outcome {
  /** The run ends at the first. */
  violations: string[];
  /** Faults and finished steps, by kind. */
  counts: Record<string, number>;
  /** Each party's longest step. */
  longestMs: Record<string, number>;
}

const LOST_CONNECTION = /^(57P0[123]|08...|database_unreachable)$/;
/** A step that takes this long has hung. */
const HANG_MS = 90_000;
/** Of every ten faults. Fixed, so that even a short run has each kind. */
const FAULTS = [
  "backend",
  "backend",
  "server",
  "backend",
  "backend",
  "crash",
  "backend",
  "backend",
  "server",
  "backend",
] as const;

/** Runs the whole workload until `faults` faults have struck it. The seed fixes what each party does, but not when. */
export async function runFaults(
  cluster: TestCluster,
  database: TestDatabase,
  seed: number,
  faults: number,
): Promise<Outcome> {
  const { violations, counts, longestMs }: Outcome = { violations: [], counts: {}, longestMs: {} };
  const count = (what: string): void => {
    counts[what] = (counts[what] ?? 0) + 1;
  };
  let isOver = false;
  const goesOn = (): boolean => !isOver && violations.length === 0;

  const act = async (actor: Actor, index: number): Promise<void> => {
    const dice = new Dice(100 * seed + index);
    while (goesOn()) {
      const startedAt = Date.now();
      let timer: NodeJS.Timeout | undefined;
      const hung = new Promise<never>((_, reject) => {
        timer = setTimeout(() => reject(new Error("a step hung")), HANG_MS);
      });
      await Promise.race([actor.step(dice), hung]).then(count, (error: unknown) => {
        const { code, message } = describeError(error);
        if (!LOST_CONNECTION.test(code) && !actor.excuses?.includes(code))
          violations.push(`${actor.name}: ${message} (${code})`);
      });
      clearTimeout(timer);
      longestMs[actor.name] = Math.max(longestMs[actor.name] ?? 0, Date.now() - startedAt);
      await sleep(dice.between(0, actor.pauseMs));
    }
  };

  const server = await serverProcess(database.url, (output) => violations.push(`the server died: ${output}`));
  const dice = new Dice(seed);
  const strike = {
    backend: () =>
      runOnce(
        cluster.url(),
        `WITH victims AS MATERIALIZED (
           SELECT pid FROM pg_stat_activity WHERE datname = '${database.name}' AND backend_type = 'client backend'
           ORDER BY state = 'idle', hashint4(pid + ${dice.between(0, 1e6)}) LIMIT ${dice.between(1, 3)})
         SELECT pg_terminate_backend(pid) FROM victims`,
      ),
    server: () => server.kill().then(server.start),
    crash: () => cluster.crash().then(cluster.start),
  };
  const { session } = database;
  const actors = [
    ...[1, 2, 3].map((id) => writer(session(), id)),
    ...[refresher, refresher, realTimeReader, plainReader, auditor].map((actor) => actor(session())),
    ...[migrator, designer, stopper, purger].map((actor) => actor(database)),
  ];
  await server.start();
  const acting = Promise.all(actors.map(act));
  try {
    for (let struck = 0; struck < faults && goesOn(); struck++) {
      // A fault proves little until the work has recovered from the last.
      const before = { ...counts };
      while (goesOn() && ["writes", "fast refreshes"].some((step) => counts[step] === before[step]))
        await sleep(10);
      await sleep(dice.between(0, 300));
      const fault = FAULTS[struck % FAULTS.length] ?? "backend";
      await strike[fault]();
      count(`${fault} faults`);
    }
  } finally {
    isOver = true;
    await acting;
    await server.kill();
  }
  await runOnce(database.url, "SELECT tidemark.resume_capture()");
  for (const { gid } of await runOnce(database.url, "SELECT gid FROM pg_prepared_xacts")) {
    await runOnce(database.url, `COMMIT PREPARED '${gid}'`);
  }
  return { violations, counts, longestMs };
}
