import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { findPostgresBinaries } from "../server/local-postgres/binaries.mjs";
import { createView } from "../server/views/create";
import { type Bench, elapsed, type Line, median } from "./harness";

const ROUNDS = 5;
const ROWS = 100_000;
const OTHER_TABLES = 10_000;
const OTHER_VIEWS = 100;
const QUERY = "SELECT shop, count(*), sum(amount) FROM sales GROUP BY shop";

/** A view's life, in order: each command's arguments, and what does its job for a native view. */
const LIFE: [args: string[], native: string][] = [
  [["create", "ours", "--query", QUERY], `CREATE MATERIALIZED VIEW native AS ${QUERY}`],
  [["explain", "ours"], `EXPLAIN ${QUERY}`],
  [["refresh", "ours"], "REFRESH MATERIALIZED VIEW native"],
  [["verify", "ours"], `(TABLE native EXCEPT ALL ${QUERY}) UNION ALL (${QUERY} EXCEPT ALL TABLE native)`],
  [["alter", "ours", "--target-lag", "1h"], "ALTER MATERIALIZED VIEW native SET (fillfactor = 90)"],
  [["status"], "TABLE pg_matviews"],
  [["drop", "ours", "--yes"], "DROP MATERIALIZED VIEW native"],
];

const runProgram = promisify(execFile);

function psql({ db }: Bench, statement: string): Promise<unknown> {
  const { host, port, user, pass, database } = db.$client.options;
  const url = `postgres://${user}:${pass}@${host}:${port}/${database}`;
  return runProgram(path.join(findPostgresBinaries() ?? "", "psql"), ["-X", "-c", statement, url]);
}

/** The median time of each step of a life. A command that fails, as `verify` does on a wrong view, throws. */
async function timeLife(
  { run }: Bench,
  perform: (step: (typeof LIFE)[number]) => Promise<unknown>,
): Promise<number[]> {
  const times = LIFE.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, step] of LIFE.entries()) {
      await run("INSERT INTO sales SELECT n, n FROM generate_series(1, 10) n");
      times[index]?.push(await elapsed(() => perform(step)));
    }
  }
  return times.map(median);
}

async function crowd({ db, run }: Bench): Promise<void> {
  await run(`DO $$ BEGIN FOR n IN 1..${OTHER_TABLES} LOOP
    EXECUTE format('CREATE TABLE other_%s (id integer)', n); COMMIT; END LOOP; END $$`);
  for (let n = 1; n <= OTHER_VIEWS; n++)
    await createView(db, { name: `copy_${n}`, query: `TABLE other_${n}` });
  await run("ANALYZE");
}

/** Each command from start to exit, on a small database and then on a crowded one. */
export async function* commands(bench: Bench): AsyncGenerator<Line> {
  await runProgram(process.execPath, ["scripts/build.mjs", "cli"]);
  await bench.run(`CREATE TABLE sales AS SELECT n % 100 AS shop, n AS amount FROM generate_series(1, ${ROWS}) n;
                   ANALYZE sales`);
  const ours = (): Promise<number[]> => timeLife(bench, ([args]) => bench.cli(...args));
  const lines = (where: string, times: number[], against: string, references: number[]): Line[] =>
    LIFE.map(([[command]], index) => ({
      what: `\`tidemark ${command}\`${where}`,
      unit: "ms",
      tidemark: times[index] ?? Number.NaN,
      against,
      reference: references[index] ?? Number.NaN,
    }));

  const small = await ours();
  const native = await timeLife(bench, async ([, statement]) => {
    await runProgram(process.execPath, ["--eval", ""]);
    await psql(bench, statement);
  });
  yield* lines("", small, "Node's start-up, then psql on a native view", native);

  await crowd(bench);
  const crowded = ` among ${OTHER_TABLES.toLocaleString("en")} tables and ${OTHER_VIEWS} views`;
  yield* lines(crowded, await ours(), "the same, alone", small);
}
