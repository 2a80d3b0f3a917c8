import { createView } from "../server/views/create";
import type { Bench, Line } from "./harness";

/** Enough for the audit to be trimmed once on the way. */
const REFRESHES = 1000;

/** What the audit costs a refresh. The pages suite times /metrics, since it has the views. */
export async function* monitoring({ db, run, time }: Bench): AsyncGenerator<Line> {
  await run("CREATE TABLE sales (shop integer, amount integer)");
  await createView(db, { name: "report", query: "SELECT shop, amount FROM sales WHERE shop = 1" });
  await run("SET application_name = 'shop'");
  await run("SELECT tidemark.write_audit('refresh', NULL, NULL) FROM generate_series(1, 10000)");
  const total = { shop: 0, tidemark: 0 };
  for (let round = 0; round < REFRESHES; round++) {
    // A server's refreshes are not audited.
    for (const caller of ["shop", "tidemark"] as const) {
      await run(`SET application_name = '${caller}'`);
      await run("INSERT INTO sales VALUES (1, 1)");
      total[caller] += await time("SELECT FROM tidemark.refresh('report')");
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
