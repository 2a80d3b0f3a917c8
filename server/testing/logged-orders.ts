import { inject } from "vitest";
import type { Database } from "../database/connect";
import type { PurgeRun } from "../logs/purge/read";
import { runPurge } from "../logs/purge/run";
import { startPurge } from "../logs/purge/start";
import { createView } from "../views/create";
import { type TestDatabase, testDatabase } from "./database";

type ViewOptions = Partial<Parameters<typeof createView>[1]>;

export interface LoggedOrders extends TestDatabase {
  /** A view that counts and sums the orders, so a change that is lost or applied twice shows. */
  addView(name: string, options?: ViewOptions): Promise<void>;
  /** Commits orders, each of which is one log row. */
  insert(rows: number): Promise<void>;
  /** Refreshes from SQL, and returns the method that was used. */
  refresh(view: string): Promise<unknown>;
  /** Whether the view equals its query. */
  isRight(view: string): Promise<unknown>;
  /** Commits orders, and has view `totals` read them. */
  consume(rows: number): Promise<void>;
  /** The rows really in the log. */
  logRows(): Promise<unknown>;
  /** One call of tidemark.purge_log(). */
  purgeLog(): Promise<unknown>;
  /** A manual purge, run to its end. */
  purgeByHand(): Promise<PurgeRun>;
  /** The log's row in tidemark.logs. */
  log(): Promise<Record<string, unknown>>;
}

const TOTALS = "SELECT amount % 3 AS bucket, count(*) AS orders, sum(amount) AS total FROM orders GROUP BY 1";

declare module "vitest" {
  interface ProvidedContext {
    /** The kind of log that views ask for, so that a test file can be run again on the other. */
    logKind: ViewOptions["log"];
  }
}

export const insertOrders = (rows: number): string =>
  `INSERT INTO orders (amount) SELECT generate_series(1, ${rows})`;

async function addView(db: Database, name: string, options?: ViewOptions): Promise<void> {
  await createView(db, { name, query: TOTALS, refresh: "fast", log: inject("logKind"), ...options });
}

/** A table `orders` whose log has id 1, read by the named FAST views. Purges do not pause. */
export async function loggedOrders(views = ["totals"]): Promise<LoggedOrders> {
  const build = async (db: Database): Promise<void> => {
    await db.$client.unsafe(
      "CREATE TABLE orders (amount integer); UPDATE tidemark.settings SET purge_pause_ms = 0",
    );
    for (const view of views) await addView(db, view);
  };
  const database = await testDatabase({ fixture: { key: `${inject("logKind")} orders: ${views}`, build } });
  const { db, run, value } = database;
  const orders: LoggedOrders = {
    ...database,
    addView: (name, options) => addView(db, name, options),
    async insert(rows): Promise<void> {
      await run(insertOrders(rows));
    },
    async refresh(view): Promise<unknown> {
      await run(`SELECT tidemark.refresh('${view}')`);
      return value(
        `SELECT method FROM tidemark.refresh_stats WHERE view_id = tidemark.view_id('${view}') ORDER BY id DESC`,
      );
    },
    async consume(rows): Promise<void> {
      await orders.insert(rows);
      await orders.refresh("totals");
    },
    isRight: (view) =>
      value(
        `SELECT NOT EXISTS ((TABLE ${view} EXCEPT ALL ${TOTALS}) UNION ALL (${TOTALS} EXCEPT ALL TABLE ${view}))`,
      ),
    logRows: () => value("SELECT count(*) FROM tidemark.log_1"),
    purgeLog: () => value("SELECT tidemark.purge_log('orders')"),
    purgeByHand: async () => runPurge(db, await startPurge(db, "orders")),
    log: async () => (await run("SELECT * FROM tidemark.logs WHERE id = 1"))[0] ?? {},
  };
  return orders;
}

/** A timestamp log's refreshes and purges take turns, so some interleavings cannot happen there. */
export const takesTurns = (): boolean => inject("logKind") === "timestamp";
