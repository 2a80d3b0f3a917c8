import { createView } from "../server/views/create";
import { dropView } from "../server/views/drop";
import { type Bench, type Line, median } from "./harness";
import { QUERIES } from "./refresh";

const METHODS = ["fast", "complete", "force"] as const;
const ROUNDS = 3;

const CHANGES: Record<string, string> = {
  ...Object.fromEntries(
    [0, 1, 10, 30, 100].map((percent) => [
      `${percent}% changed`,
      `UPDATE pgbench_accounts SET abalance = abalance + 1 + aid % 9973 WHERE aid % 100 < ${percent}`,
    ]),
  ),
  "every branch changed": "UPDATE pgbench_branches SET bbalance = bbalance + 1",
};

/** Three copies of a view on 300,000 rows, each refreshed by one method. */
export async function* force(bench: Bench): AsyncGenerator<Line> {
  const { db, run, time } = bench;
  await bench.pgbench("-i", "-q", "-s", "3");
  await run("CREATE INDEX ON pgbench_accounts (bid)");
  for (const name of ["Aggregate", "Join"] as const) {
    for (const copy of METHODS) await createView(db, { name: copy, query: QUERIES[name] });
    for (const [what, change] of Object.entries(CHANGES).slice(0, name === "Join" ? undefined : -1)) {
      const times = { fast: [] as number[], complete: [] as number[], force: [] as number[] };
      for (let round = 0; round < ROUNDS; round++) {
        await run(change);
        await run("VACUUM pgbench_accounts");
        // Whichever goes first sets the log's hint bits, so they take turns.
        for (const method of [...METHODS.slice(round), ...METHODS.slice(0, round)])
          times[method].push(await time(`SELECT tidemark.refresh('${method}', '${method}')`));
        await run("SELECT tidemark.maintain()");
      }
      const better = median(times.fast) < median(times.complete) ? "fast" : "complete";
      yield {
        what: `${name}, FORCE, ${what}`,
        unit: "ms",
        tidemark: median(times.force),
        against: `${better.toUpperCase()}, the better`,
        reference: median(times[better]),
      };
    }
    await bench.verify("force");
    for (const method of METHODS) await dropView(db, method);
  }
}
