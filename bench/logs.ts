import { LOG_KINDS } from "../server/catalog/schema/views";
import { runPurge } from "../server/logs/purge/run";
import { startPurge } from "../server/logs/purge/start";
import { createView } from "../server/views/create";
import { type Bench, elapsed, type Line, median } from "./harness";

const PURGED_ROWS = 5_000_000;
const ROWS_PER_STONE = 250_000;
const REFRESHED_ROWS = 100_000;
const ROUNDS = 5;

async function addTable({ db, run }: Bench, table: string, log: (typeof LOG_KINDS)[number]): Promise<void> {
  await run(`CREATE TABLE ${table} (n integer)`);
  const query = `SELECT n % 100 AS bucket, sum(n) FROM ${table} GROUP BY 1`;
  await createView(db, { name: `${table}_sums`, query, refresh: "fast", log });
}

async function purge(bench: Bench): Promise<Line> {
  const { db, run, time } = bench;
  await addTable(bench, "purged", "commit-scn");
  for (let rows = 0; rows < PURGED_ROWS; rows += ROWS_PER_STONE) {
    await run(`INSERT INTO purged SELECT generate_series(1, ${ROWS_PER_STONE})`);
    await run("SELECT tidemark.maintain()");
  }
  await run("CREATE TABLE plain AS TABLE tidemark.log_1");
  await run("CREATE INDEX ON plain (xid)");
  await run("SELECT tidemark.refresh('purged_sums', 'complete')");
  await run("UPDATE tidemark.settings SET purge_pause_ms = 0");
  await run("CHECKPOINT");
  const tidemark = await elapsed(async () => runPurge(db, await startPurge(db, "purged")));
  if ((await run("SELECT FROM tidemark.log_1 LIMIT 1")).length > 0) throw new Error("The purge left rows.");
  const what = "Purging 5 million rows, with no pause";
  return { what, unit: "ms", tidemark, against: "DELETE", reference: await time("DELETE FROM plain") };
}

async function* kinds(bench: Bench): AsyncGenerator<Line> {
  const samples: { log: string; write: number; refresh: number }[] = [];
  for (const [index, log] of LOG_KINDS.entries()) await addTable(bench, `kind${index}`, log);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, log] of LOG_KINDS.entries()) {
      const write = await bench.time(`INSERT INTO kind${index} SELECT generate_series(1, ${REFRESHED_ROWS})`);
      samples.push({ log, write, refresh: await bench.time(`SELECT tidemark.refresh('kind${index}_sums')`) });
      await bench.verify(`kind${index}_sums`);
    }
  }
  for (const [figure, doing] of [
    ["write", "Inserting"],
    ["refresh", "Applying"],
  ] as const) {
    const of = (log: string): number =>
      median(samples.filter((each) => each.log === log).map((each) => each[figure]));
    const what = `${doing} 100,000 rows, commit-SCN log`;
    yield {
      what,
      unit: "ms",
      tidemark: of("commit-scn"),
      against: "timestamp log",
      reference: of("timestamp"),
    };
  }
}

export async function* logs(bench: Bench): AsyncGenerator<Line> {
  yield await purge(bench);
  yield* kinds(bench);
}
