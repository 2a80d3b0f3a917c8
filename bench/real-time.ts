import { createView } from "../server/views/create";
import { dropView } from "../server/views/drop";
import { type Bench, type Line, median } from "./harness";
import { ACCOUNTS, changeAccounts } from "./refresh";

const VIEWS = [
  {
    name: "Aggregate",
    key: "bid",
    query: "SELECT bid, count(*), sum(abalance), avg(abalance) FROM pgbench_accounts GROUP BY bid",
  },
  {
    name: "Join",
    key: "aid",
    query: "SELECT aid, bid, abalance, bbalance FROM pgbench_accounts JOIN pgbench_branches USING (bid)",
  },
];

async function preparedMs({ run, time }: Bench, statement: string, rounds: number): Promise<number> {
  await run(`PREPARE timed AS ${statement}`);
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) times.push(await time("EXECUTE timed"));
  await run("DEALLOCATE timed");
  return median(times);
}

export async function* realTime(bench: Bench): AsyncGenerator<Line> {
  const { db, run, verify } = bench;
  await bench.pgbench("-i", "-q", "-s", String(ACCOUNTS / 100_000));
  for (const { name, key, query } of VIEWS) {
    await createView(db, { name: "live", query, realTime: true, indexes: [key] });
    await createView(db, { name: "stored", query, indexes: [key] });
    const compare = async (
      what: string,
      read: (from: string) => string,
      against: string,
      from: string,
      rounds: number,
    ): Promise<Line> => ({
      what: `${name}, ${what}`,
      unit: "ms",
      tidemark: await preparedMs(bench, read("live"), rounds),
      against,
      reference: await preparedMs(bench, read(from), from === "stored" ? rounds : 5),
    });
    const byKey = (from: string): string => `SELECT * FROM ${from} WHERE ${key} = 7`;
    const whole = (from: string): string => `SELECT count(v.*) FROM ${from} v`;

    yield await compare("by key, nothing pending", byKey, "a stored read", "stored", 200);
    await run(changeAccounts(ACCOUNTS / 1000)(1));
    yield await compare("by key, 0.1% pending", byKey, "a stored read", "stored", 50);
    yield await compare("whole, 0.1% pending", whole, "the query", `(${query})`, 9);
    await verify("live");
    for (const view of ["live", "stored"]) await dropView(db, view);
  }
}
