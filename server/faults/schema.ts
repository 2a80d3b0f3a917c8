import type { TestDatabase } from "../testing/database";
import { createView, type NewView } from "../views/create";

/**
 * Writers and queries go through plain views named w_…, which follow the renames that DDL makes beneath them.
 * Every row names its writer, and no writer touches another's, so a conflict can only be Tidemark's doing.
 */
const TABLES = `
  CREATE TABLE accounts (writer int, id int, region int, note text);
  CREATE TABLE entries (writer int, pair int, account int, amount int, note text);
  CREATE TABLE events (writer int, kind int, size int) PARTITION BY LIST (kind);
  CREATE TABLE odd_events PARTITION OF events FOR VALUES IN (1, 3);
  CREATE TABLE even_events PARTITION OF events FOR VALUES IN (0, 2);
  CREATE TABLE payments (writer int, account int, amount int);
  CREATE TABLE tickets (writer int, price int);
  CREATE VIEW w_accounts AS TABLE accounts;
  CREATE VIEW w_entries AS TABLE entries;
  INSERT INTO accounts SELECT writer, 10 * writer + n, n FROM generate_series(1, 3) writer, generate_series(0, 4) n;
  INSERT INTO accounts VALUES (0, 15, 0)`;

/** Each ledger entry replaces the last, so their sum is kept as they are written. */
const LEDGER_TOTAL = `
  CREATE TABLE purged AS SELECT 0::bigint AS total;
  CREATE FUNCTION add_to_purged() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE public.purged SET total = total + NEW.last_purge_rows
      - CASE WHEN NEW.last_purge_trace_id = OLD.last_purge_trace_id THEN OLD.last_purge_rows ELSE 0 END;
    RETURN NULL;
  END $$;
  CREATE TRIGGER add_to_purged AFTER UPDATE OF last_purge_rows ON tidemark.mlogs
  FOR EACH ROW WHEN (NEW.created_name = 'public.tickets') EXECUTE FUNCTION add_to_purged()`;

const REGIONS = `SELECT a.region, count(e.pair) AS entries, sum(e.amount) AS total, max(e.amount) AS largest
  FROM w_accounts a LEFT JOIN w_entries e ON e.account = a.id GROUP BY 1`;
const KINDS = "SELECT kind, count(*), min(size) FROM events GROUP BY 1";
const PAID = `SELECT a.region, sum(p.amount) FROM payments p JOIN w_accounts a ON a.id = p.account GROUP BY 1`;

export const VIEWS: NewView[] = [
  // No DDL touches its table, so nothing excuses a complete refresh. Its log is the first.
  { name: "takings", query: "SELECT writer, count(*), sum(price) FROM tickets GROUP BY 1", refresh: "fast" },
  {
    name: "stamped",
    query: "SELECT account, count(*), sum(amount) FROM payments GROUP BY 1",
    log: "timestamp",
  },
  { name: "balances", query: "SELECT account, sum(amount) AS total FROM w_entries GROUP BY 1" },
  { name: "regions", query: REGIONS },
  { name: "kinds", query: KINDS },
  { name: "debtors", query: "SELECT account FROM balances WHERE total < 0" },
  { name: "live_regions", query: REGIONS, realTime: true },
  { name: "live_kinds", query: KINDS, realTime: true, targetLag: null },
  { name: "live_paid", query: PAID, realTime: true },
];

/** Every view has a plain twin, expected_NAME. Stones are tiny, so that they turn over all the time. */
export async function createSchema({ db, run, session }: TestDatabase): Promise<void> {
  await run(`${TABLES}; ${LEDGER_TOTAL}`);
  await run(
    "UPDATE tidemark.settings SET log_size_target = 163840, purge_pause_ms = 0, purge_batch_rows = 200",
  );
  for (const view of VIEWS) {
    await createView(db, { targetLag: "1s", ...view });
    await run(`CREATE VIEW expected_${view.name} AS ${view.query}`);
  }
  // Until a checkpoint, PostgreSQL 15 does not log the first numbers of a sequence copied from a template.
  await session("postgres")("CHECKPOINT");
}
