import { explainQuery } from "../server/views/explain";
import { type Bench, elapsed, type Line } from "./harness";
import { race } from "./race";

const TABLES = Array.from({ length: 10 }, (_, index) => `t${index}`);
const ROWS = 200_000;

/** A chain in which each row has one partner, so that planning is nearly all of a small refresh's time. */
const QUERY = `SELECT t0.id % 100 AS bucket, sum(${TABLES.map((table) => `${table}.value`).join(" + ")})
  FROM t0 ${TABLES.slice(1)
    .map((table, index) => `JOIN ${table} ON ${table}.id = t${index}.next`)
    .join(" ")} GROUP BY 1`;

const changeTenRows = (tables: string[]) => (round: number) =>
  tables
    .map((table) => `UPDATE ${table} SET value = value + 1 WHERE id BETWEEN ${round}00 AND ${round}09`)
    .join(";");

export async function* wideJoin(bench: Bench): AsyncGenerator<Line> {
  for (const table of TABLES) {
    await bench.run(`CREATE TABLE ${table} AS SELECT n AS id, n * 7 % ${ROWS} AS next, 1 AS value FROM generate_series(0, ${ROWS - 1}) n;
                     ALTER TABLE ${table} ADD PRIMARY KEY (id); ANALYZE ${table}`);
  }
  const line = { unit: "ms", against: "native REFRESH" } as const;
  const compileMs = await elapsed(() => explainQuery(bench.db, QUERY));
  const views = await race(bench, QUERY);
  const idle = await views.after(() => "SELECT");
  yield { ...line, what: "Ten-table join, compiling", tidemark: compileMs, reference: idle.reference };
  yield { ...line, what: "Ten-table join, nothing changed", ...idle };
  yield {
    ...line,
    what: "Ten-table join, 10 rows of one table",
    ...(await views.after(changeTenRows(["t0"]))),
  };
  yield {
    ...line,
    what: "Ten-table join, 10 rows of each table",
    ...(await views.after(changeTenRows(TABLES))),
  };
  await views.finish();
}
