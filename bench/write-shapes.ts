import { createView } from "../server/views/create";
import { type Bench, type Line, median } from "./harness";

const ROUNDS = 3;
const COLUMNS = `id integer PRIMARY KEY, status text DEFAULT 'new', amount numeric DEFAULT 1, visits integer DEFAULT 0`;
const TOTALS = "SELECT status, count(*), sum(amount) FROM @ GROUP BY status";
const extraColumns = Array.from({ length: 30 }, (_, index) => `extra${index}`);

/** In each statement `@` is the table. The writes run in order, and leave it empty. */
interface Shape {
  table: string;
  query: string;
  writes: Record<string, string>;
}

const SHAPES: Shape[] = [
  {
    table: `CREATE TABLE @ (${COLUMNS})`,
    query: TOTALS,
    writes: {
      "COPY of 100,000 rows": "COPY @ (id) FROM PROGRAM 'seq 100000'",
      "Upsert of 100,000 rows, half of them new": `INSERT INTO @ SELECT generate_series(50001, 150000)
        ON CONFLICT (id) DO UPDATE SET amount = @.amount + 1`,
      "UPDATE of 150,000 rows, in a column that no view reads": "UPDATE @ SET visits = visits + 1",
      "5,000 INSERTs of 10 rows": `DO $$ BEGIN FOR n IN 1..5000 LOOP
        INSERT INTO @ SELECT generate_series(-10 * n, -10 * n + 9); COMMIT; END LOOP; END $$`,
      "DELETE of 200,000 rows": "DELETE FROM @",
    },
  },
  {
    table: `CREATE TABLE @ (${COLUMNS}) PARTITION BY RANGE (id);
      CREATE TABLE @_low PARTITION OF @ FOR VALUES FROM (0) TO (25000); CREATE TABLE @_high PARTITION OF @ DEFAULT`,
    query: TOTALS,
    writes: {
      "Partitioned: COPY of 50,000 rows": "COPY @ (id) FROM PROGRAM 'seq 50000'",
      "Partitioned: UPDATE of 50,000 rows": "UPDATE @ SET amount = amount + 1",
      "Partitioned: the same, in a column that no view reads": "UPDATE @ SET visits = visits + 1",
      "Partitioned: DELETE of 50,000 rows": "DELETE FROM @",
    },
  },
  {
    table: `CREATE TABLE @ (${COLUMNS}, ${extraColumns.map((name) => `${name} text DEFAULT md5('')`)})`,
    query: `SELECT id, ${extraColumns} FROM @`,
    writes: {
      "30 logged columns: COPY of 10,000 rows": "COPY @ (id) FROM PROGRAM 'seq 10000'",
      "30 logged columns: 5,000 UPDATEs of one row": `DO $$ BEGIN FOR n IN 1..5000 LOOP
        UPDATE @ SET extra29 = 'x' WHERE id = n; COMMIT; END LOOP; END $$`,
      "30 logged columns: DELETE of 10,000 rows": "DELETE FROM @",
    },
  },
  {
    table: `CREATE TABLE @ (${COLUMNS}, body text)`,
    query: "SELECT id, length(body) FROM @",
    writes: {
      "32 kB values: INSERT of 500 rows": `INSERT INTO @ (id, body)
        SELECT generate_series(1, 500), (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 1000) AS n)`,
      "32 kB values: UPDATE of 500 rows, in a column that no view reads": "UPDATE @ SET visits = visits + 1",
      "32 kB values: DELETE of 500 rows": "DELETE FROM @",
    },
  },
];

/** Other kinds of write, each to a table with a view and to its twin without. */
export async function* writeShapes({ db, run, time, verify }: Bench): AsyncGenerator<Line> {
  for (const [index, { table, query, writes }] of SHAPES.entries()) {
    const [logged, bare] = [`logged${index}`, `bare${index}`];
    for (const name of [logged, bare]) await run(table.replaceAll("@", name));
    await createView(db, { name: `${logged}_view`, query: query.replaceAll("@", logged), refresh: "fast" });
    const samples: { what: string; name: string; ms: number }[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [what, write] of Object.entries(writes)) {
        for (const name of [logged, bare])
          samples.push({ what, name, ms: await time(write.replaceAll("@", name)) });
        if (round === ROUNDS - 1) await verify(`${logged}_view`);
      }
      await run(`VACUUM ${logged}, ${bare}`);
    }
    for (const what of Object.keys(writes)) {
      const of = (name: string): number =>
        median(samples.filter((each) => each.what === what && each.name === name).map(({ ms }) => ms));
      yield { what, unit: "ms", tidemark: of(logged), against: "no view", reference: of(bare) };
    }
  }
}
