import type { Bench, Line } from "./harness";
import { race } from "./race";

const EVENTS = 500_000;

/** A fifth of the events belong to one account, and each carries half a kilobyte. */
const SCHEMA = [
  "CREATE TABLE accounts (id integer PRIMARY KEY, name text, region text)",
  "INSERT INTO accounts SELECT n, 'account ' || n, 'region ' || n % 12 FROM generate_series(0, 49999) n",
  `CREATE TABLE events (id integer PRIMARY KEY, account integer, kind text, amount numeric(12,2), score float8,
    at timestamptz, details jsonb, note text)`,
  `INSERT INTO events SELECT n, CASE WHEN n % 5 = 0 THEN 0 ELSE abs(hashint4(n)) % 50000 END, 'kind ' || n % 7, n % 9973 / 100.0,
    n % 64 / 4.0, timestamptz '2020-01-01 00:00Z' + n * interval '1 minute', jsonb_build_object('source', n % 20, 'trace', md5(n::text)),
    repeat(md5(n::text), 14) FROM generate_series(1, ${EVENTS}) n`,
  "VACUUM ANALYZE",
];

const QUERIES = {
  "Wide rows": "SELECT e.*, a.name FROM events e JOIN accounts a ON a.id = e.account",
  "Many groups": "SELECT account, at::date AS day, count(*), sum(amount) FROM events GROUP BY 1, 2",
  "Groups by a JSON field":
    "SELECT details ->> 'source' AS source, kind, sum(amount * 2) FROM events GROUP BY 1, 2",
  "min and max, skewed": "SELECT account, min(amount), max(amount) FROM events GROUP BY 1",
  "Float sums, skewed": "SELECT account, sum(score) FROM events GROUP BY 1",
  "count(DISTINCT)": "SELECT kind, count(DISTINCT account), sum(amount) FROM events GROUP BY 1",
  "Outer join, skewed": `SELECT a.id, a.name, count(e.id), sum(e.amount)
    FROM accounts a LEFT JOIN events e ON e.account = a.id GROUP BY a.id`,
  "Latest for each, skewed":
    "SELECT DISTINCT ON (account) account, at, amount FROM events ORDER BY account, at DESC",
  "Top 100": "SELECT id, amount FROM events ORDER BY amount DESC, id LIMIT 100",
  "Ranked totals": `SELECT region, account, sum(amount), rank() OVER (PARTITION BY region ORDER BY sum(amount) DESC)
    FROM events JOIN accounts a ON a.id = account GROUP BY 1, 2`,
};

/** Awkward queries and data, after 0.1% of the events changed. */
export async function* shapes(bench: Bench): AsyncGenerator<Line> {
  for (const statement of SCHEMA) await bench.run(statement);
  for (const [name, query] of Object.entries(QUERIES)) {
    const views = await race(bench, query);
    const times = await views.after(
      (round) => `UPDATE events SET amount = amount + 1, score = score + 1
        WHERE id = ANY (ARRAY(SELECT generate_series(${round}, ${EVENTS}, 1001)))`,
      3,
    );
    yield { what: name, unit: "ms", against: "native REFRESH", ...times };
    await views.finish();
  }
}
