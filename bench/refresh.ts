import type { Bench, Line } from "./harness";
import { race } from "./race";

export const ACCOUNTS = 2_000_000;

export const QUERIES = {
  Aggregate: "SELECT bid, count(*), sum(abalance), avg(abalance) FROM pgbench_accounts GROUP BY bid",
  Join: "SELECT aid, bid, abalance, bbalance FROM pgbench_accounts JOIN pgbench_branches USING (bid)",
  "Join with aggregate": `SELECT bid, bbalance, count(*), sum(abalance)
    FROM pgbench_accounts JOIN pgbench_branches USING (bid) GROUP BY bid, bbalance`,
  "Left join to groups": `SELECT b.bid % 4 AS quarter, sum(a.total), max(a.total) FROM pgbench_branches b LEFT JOIN (
    SELECT bid, sum(abalance) AS total FROM pgbench_accounts GROUP BY bid) a USING (bid) GROUP BY 1`,
};

/** Spread evenly over the table, and by amounts that differ, so that condensing saves nothing. */
export const changeAccounts = (rows: number) => (round: number) =>
  `UPDATE pgbench_accounts SET abalance = abalance + aid % 9973
   WHERE aid = ANY (ARRAY(SELECT generate_series(${round}, ${ACCOUNTS}, ${ACCOUNTS / rows})))`;

export async function* refresh(bench: Bench): AsyncGenerator<Line> {
  await bench.pgbench("-i", "-q", "-s", String(ACCOUNTS / 100_000));
  for (const [name, query] of Object.entries(QUERIES)) {
    const views = await race(bench, query);
    for (const rows of [10, 2000, 20_000]) {
      const times = await views.after(changeAccounts(rows));
      yield { what: `${name}, ${rows} rows changed`, unit: "ms", against: "native REFRESH", ...times };
    }
    if (name === "Join") {
      await bench.run("CREATE UNIQUE INDEX ON native (aid)");
      const times = await views.after(changeAccounts(20_000), 3, "CONCURRENTLY");
      yield { what: "Join, 20000 rows changed", unit: "ms", against: "REFRESH CONCURRENTLY", ...times };
    }
    await views.finish();
  }
}
