import { adoptView } from "../server/native/adopt/adopt";
import { type Bench, type Line, median } from "./harness";
import { ACCOUNTS, changeAccounts } from "./refresh";

const QUERY = "SELECT bid, count(*), sum(abalance) FROM pgbench_accounts GROUP BY bid";

/** An application's own REFRESH of an adopted view, with changes pending beneath it. */
export async function* adopted({ db, run, time, pgbench, verify }: Bench): AsyncGenerator<Line> {
  await pgbench("-i", "-q", "-s", String(ACCOUNTS / 100_000));
  for (const name of ["adopted", "native"]) await run(`CREATE MATERIALIZED VIEW ${name} AS ${QUERY}`);
  const { maintainedView } = await adoptView(db, "adopted");
  for (const rows of [10, 2000]) {
    const [ours, native]: [number[], number[]] = [[], []];
    for (let round = 1; round <= 5; round++) {
      await run(changeAccounts(rows)(round));
      ours.push(await time("REFRESH MATERIALIZED VIEW adopted"));
      native.push(await time("REFRESH MATERIALIZED VIEW native"));
      await run(`SELECT tidemark.refresh('${maintainedView}')`);
    }
    const what = `REFRESH of an adopted aggregate, ${rows} rows pending`;
    yield { what, unit: "ms", against: "native REFRESH", tidemark: median(ours), reference: median(native) };
  }
  await verify("adopted");
}
