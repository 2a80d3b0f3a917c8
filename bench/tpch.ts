import { tpchChanges } from "../server/workloads/tpch/changes";
import { tpchData } from "../server/workloads/tpch/data";
import { tpchQueries } from "../server/workloads/tpch/queries";
import { TPCH_SCHEMA } from "../server/workloads/tpch/schema";
import type { Bench, Line } from "./harness";
import { race } from "./race";

const scale = Number(process.env.TPCH_SCALE ?? 1);
/** A third each of the changed orders is inserted, updated and deleted, with their line items. */
const size = Math.ceil((scale * 1_500_000 * 0.001) / 3);

const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export async function* tpch(bench: Bench): AsyncGenerator<Line> {
  await bench.run(`${TPCH_SCHEMA}; ${tpchData(scale)}`);
  // Without this, PostgreSQL's own plans for queries 17 and 20 take hours.
  await bench.run("CREATE INDEX ON lineitem (l_partkey, l_suppkey)");
  await bench.run("VACUUM");
  const line = { unit: "ms", against: "native REFRESH" } as const;
  const all: { tidemark: number; reference: number }[] = [];
  let round = 0;
  for (const [name, query] of Object.entries(tpchQueries(scale))) {
    const views = await race(bench, query);
    const tables = /\b(orders|lineitem)\b/.test(query)
      ? (["orders", "lineitem"] as const)
      : (["partsupp"] as const);
    const times = await views.after(
      () => tpchChanges({ scale, round: ++round, size, tables: [...tables] }),
      3,
    );
    all.push(times);
    yield { ...line, what: `TPC-H ${name}`, ...times };
    await views.finish();
  }
  yield {
    ...line,
    what: `TPC-H at scale ${scale}, geometric mean`,
    tidemark: geometricMean(all.map(({ tidemark }) => tidemark)),
    reference: geometricMean(all.map(({ reference }) => reference)),
  };
}
