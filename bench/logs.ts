import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LOG_KINDS } from "../server/catalog/schema/views";
import { runPurge } from "../server/logs/purge/run";
import { startPurge } from "../server/logs/purge/start";
import { createView } from "../server/views/create";
import { dropView } from "../server/views/drop";
import { type Bench, elapsed, type Line, median } from "./harness";

const PURGED_ROWS = 5_000_000;
const ROWS_PER_STONE = 250_000;
const PURGE_ROUNDS = 3;
const WRITING_SECONDS = 8;
const REFRESHED_ROWS = 100_000;
const HOT_TRANSACTIONS = 200;
const ROUNDS = 5;

type LogKind = (typeof LOG_KINDS)[number];

async function addTable({ db, run }: Bench, table: string, log: LogKind): Promise<void> {
  // Autovacuum's WAL would count as the purge's.
  await run(`CREATE TABLE ${table} (n integer) WITH (autovacuum_enabled = off)`);
  const query = `SELECT n % 100 AS bucket, sum(n) FROM ${table} GROUP BY 1`;
  await createView(db, { name: `${table}_sums`, query, refresh: "fast", log });
}

async function number({ run }: Bench, expression: string): Promise<number> {
  return Number((await run(`SELECT (${expression})::float AS value`))[0]?.value);
}

/** Gives `work` a table `purged` whose view has just caught up with a backlog, and the id of its log. */
async function withBacklog<Result>(bench: Bench, work: (logId: number) => Promise<Result>): Promise<Result> {
  const { db, run } = bench;
  await addTable(bench, "purged", "commit-scn");
  for (let rows = 0; rows < PURGED_ROWS; rows += ROWS_PER_STONE) {
    await run(`INSERT INTO purged SELECT generate_series(1, ${ROWS_PER_STONE})`);
    await run("SELECT tidemark.maintain()");
  }
  await run("SELECT tidemark.maintain()");
  await run("SELECT tidemark.refresh('purged_sums', 'complete')");
  await run("CHECKPOINT");
  const result = await work(await number(bench, "tidemark.log_id('purged')"));
  await bench.verify("purged_sums");
  await dropView(db, "purged_sums");
  await run("DROP TABLE purged");
  return result;
}

async function purgeBacklog({ db }: Bench): Promise<void> {
  const { purgedRows, isEstimate } = await runPurge(db, await startPurge(db, "purged"));
  if (purgedRows !== PURGED_ROWS || isEstimate) throw new Error(`The purge counted ${purgedRows} rows.`);
}

interface Removal {
  ms: number;
  wal: number;
  space: number;
}

async function removal(bench: Bench, work: () => Promise<unknown>, bytesLeft: string): Promise<Removal> {
  const walPosition = (): Promise<number> => number(bench, "pg_current_wal_insert_lsn() - '0/0'");
  const before = await walPosition();
  const ms = await elapsed(work);
  return {
    ms,
    wal: ((await walPosition()) - before) / 2 ** 20,
    space: (await number(bench, bytesLeft)) / 2 ** 20,
  };
}

async function deleteCopy(bench: Bench, logId: number): Promise<Removal> {
  const { run } = bench;
  await run(`CREATE TABLE plain WITH (autovacuum_enabled = off) AS TABLE tidemark.log_${logId}`);
  await run("CREATE INDEX ON plain (xid)");
  await run("CHECKPOINT");
  const deleted = await removal(bench, () => run("DELETE FROM plain"), "pg_total_relation_size('plain')");
  await run("DROP TABLE plain");
  await run("CHECKPOINT");
  return deleted;
}

async function* purge(bench: Bench): AsyncGenerator<Line> {
  const [purges, deletes]: [Removal[], Removal[]] = [[], []];
  await bench.run("UPDATE tidemark.settings SET purge_pause_ms = 0");
  for (let round = 0; round < PURGE_ROUNDS; round++) {
    await withBacklog(bench, async (logId) => {
      if (round === 0) deletes.push(await deleteCopy(bench, logId));
      purges.push(await removal(bench, () => purgeBacklog(bench), `tidemark.log_bytes(${logId}, false)`));
      if ((await number(bench, `SELECT count(*) FROM tidemark.log_${logId}`)) > 0)
        throw new Error("The purge left rows.");
    });
  }
  await bench.run("UPDATE tidemark.settings SET purge_pause_ms = DEFAULT");
  for (const [what, figure, unit] of [
    ["Purging 5 million rows, with no pause", "ms", "ms"],
    ["WAL written by that purge", "wal", "MB"],
    ["Space left after that purge", "space", "MB"],
  ] as const) {
    const of = (removals: Removal[]): number => median(removals.map((each) => each[figure]));
    yield { what, unit, tidemark: of(purges), against: "DELETE", reference: of(deletes) };
  }
}

/** When each transaction in pgbench's logs ended, and how long it took, both in milliseconds. */
function readTransactions(folder: string): { endedAt: number; ms: number }[] {
  return readdirSync(folder)
    .filter((file) => file.startsWith("latency"))
    .flatMap((file) => readFileSync(path.join(folder, file), "utf8").trim().split("\n"))
    .map((line) => {
      const [, , micros = 0, , seconds = 0, fraction = 0] = line.split(" ").map(Number);
      return { endedAt: seconds * 1000 + fraction / 1000, ms: micros / 1000 };
    });
}

/** Four clients insert into the table at full speed, and its log is purged at the default pace halfway through. */
async function writersDuringPurge(bench: Bench): Promise<Line> {
  const folder = mkdtempSync(path.join(tmpdir(), "tidemark-writers-"));
  const script = path.join(folder, "insert.sql");
  writeFileSync(script, "INSERT INTO purged VALUES (1);");
  const options = ["-n", "-M", "prepared", "-c", "4", "-j", "2", "-T", `${WRITING_SECONDS}`, "-f", script];
  let [start, end] = [0, 0];
  try {
    await withBacklog(bench, () =>
      Promise.all([
        bench.pgbench(...options, "--log", "--log-prefix", path.join(folder, "latency")),
        sleep(WRITING_SECONDS * 500).then(async () => {
          start = Date.now();
          await purgeBacklog(bench);
          end = Date.now();
        }),
      ]),
    );
    const transactions = readTransactions(folder);
    const p99 = (isDuring: boolean): number => {
      const times = transactions
        .filter(({ endedAt, ms }) => (endedAt >= start && endedAt - ms <= end) === isDuring)
        .map(({ ms }) => ms);
      return times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)] ?? Number.NaN;
    };
    const what = "Writers' p99 during that purge, at the default pace";
    return { what, unit: "ms", tidemark: p99(true), against: "no purge", reference: p99(false) };
  } finally {
    rmSync(folder, { recursive: true });
  }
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

/** Each transaction changes the price of one of ten products. Only the refreshes are timed. */
async function hotRows({ db, run, time, verify }: Bench): Promise<Line> {
  await run("CREATE TABLE products AS SELECT id, 0 AS price FROM generate_series(0, 999) AS id");
  await run("CREATE TABLE sales AS SELECT id, id % 1000 AS product FROM generate_series(1, 100000) AS id");
  await run("CREATE INDEX ON sales (product)");
  await run("ANALYZE products, sales");
  const query = "SELECT s.id, p.price FROM sales s JOIN products p ON p.id = s.product";
  for (const name of ["eager", "lazy"]) await createView(db, { name, query, refresh: "fast" });
  const [eager, lazy]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    let total = 0;
    for (let change = 0; change < HOT_TRANSACTIONS; change++) {
      await run(`UPDATE products SET price = price + 1 WHERE id = ${change % 10}`);
      total += await time("SELECT tidemark.refresh('eager')");
    }
    eager.push(total);
    lazy.push(await time("SELECT tidemark.refresh('lazy')"));
  }
  for (const name of ["eager", "lazy"]) await verify(name);
  const what = `Join, ${HOT_TRANSACTIONS} transactions on 10 rows, combined and condensed`;
  return {
    what,
    unit: "ms",
    tidemark: median(lazy),
    against: "a refresh for each",
    reference: median(eager),
  };
}

export async function* logs(bench: Bench): AsyncGenerator<Line> {
  // Room for the whole backlog in stones of the usual size.
  await bench.run("UPDATE tidemark.settings SET log_size_target = pg_size_bytes('400MB')");
  yield* purge(bench);
  yield await writersDuringPurge(bench);
  yield* kinds(bench);
  yield await hotRows(bench);
}
