import type { Database } from "../../database/connect";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { expectEqualsQuery } from "../../testing/views";
import { createView } from "../../views/create";
import { refreshView } from "../../views/refresh";
import { type RowsRead, rowsReadBy } from "./rows-read";
import { changeTenRows, SHOP_TABLES, shopData, shopSchema } from "./shop";

/** The long mode has tables large enough for PostgreSQL's own planner costs. */
export const IS_LONG: boolean = process.env.SCALING === "long";
export const FEW_CUSTOMERS: number = IS_LONG ? 5000 : 200;
/** A scan of even the teams, the smallest set of rows that grows, would add 180. */
const TOLERANCE = 100;

/** Queries by view name. Each may read those before it, and the last is `v`. */
type Views = Record<string, string> & { v: string };
type ReadsByStep = Record<string, RowsRead>;

interface Setting {
  statistics?: "fresh" | "stale" | "absent";
  isPartitioned?: boolean;
  takesAdvice?: boolean;
  /** SQL to run before the views are created. */
  setup?: string;
}

interface OpenShop extends TestDatabase {
  /** Refreshes every view, fast, on `run`. */
  refresh(): Promise<void>;
}

/** A shop with views on it, and no indexes but those that `explain` advises. */
export async function openShop(customers: number, views: Views, setting: Setting = {}): Promise<OpenShop> {
  const { statistics = "fresh", isPartitioned, takesAdvice = true, setup } = setting;
  const shop = { customers, isPartitioned };
  const tables = [
    shopSchema(shop),
    shopData(shop, statistics === "stale" ? 1 : customers),
    setup,
    statistics === "absent" ? "" : `ANALYZE ${SHOP_TABLES}`,
  ].join(";\n");
  const build = (db: Database): Promise<unknown> => db.$client.unsafe(tables);
  const database = await testDatabase({ fixture: { key: tables, build } });
  const { db, run } = database;
  // The planner rightly scans a table of a few pages. This prices a scan as if it were a hundred times larger.
  if (!IS_LONG) await run("SET cpu_tuple_cost = 1; SET seq_page_cost = 100");
  for (const [name, query] of Object.entries(views)) {
    const { explanation } = await createView(db, { name, query, refresh: "fast", withData: false });
    if (takesAdvice) for (const index of explanation.indexes) await run(index);
    await run(`SELECT tidemark.refresh('${name}', 'complete')`);
  }
  async function refresh(): Promise<void> {
    for (const name of Object.keys(views)) await run(`SELECT tidemark.refresh('${name}', 'fast')`);
  }
  if (statistics === "stale") {
    // Statistics, and this session's cached plans, date from when there was one customer.
    await run(
      "UPDATE customers SET team = team + 1; UPDATE orders SET total = total + 1; UPDATE items SET quantity = 1",
    );
    await refresh();
    await run(shopData(shop));
    for (const name of Object.keys(views)) await refreshView(db, name);
  }
  return { ...database, refresh };
}

/** Describes the reads that grew when the tables were ten times larger. */
export async function growth(measure: (customers: number) => Promise<ReadsByStep>): Promise<string[]> {
  const large = await measure(10 * FEW_CUSTOMERS);
  // So few rows cannot have grown by more, whatever the small tables would give.
  if (
    Object.values(large)
      .flatMap(Object.values)
      .every((rows) => rows <= TOLERANCE)
  )
    return [];
  const small = await measure(FEW_CUSTOMERS);
  return Object.entries(large).flatMap(([step, reads]) =>
    Object.entries(reads).flatMap(([table, rows]) => {
      const before = small[step]?.[table] ?? 0;
      return rows > before + TOLERANCE
        ? `${table}: ${before} rows, then ${rows}, after a change to ${step}`
        : [];
    }),
  );
}

/** The growth of refreshes after ten rows of each table in turn changed, and then of all. Checks the result too. */
export function growthAfterChanges(views: Views, setting: Setting = {}): Promise<string[]> {
  return growth(async (customers) => {
    const { run, refresh } = await openShop(customers, views, setting);
    const reads: ReadsByStep = {};
    for (const table of SHOP_TABLES) {
      await run(changeTenRows({ customers }, table, 0));
      reads[table] = await rowsReadBy(run, refresh);
    }
    for (const table of SHOP_TABLES) await run(changeTenRows({ customers }, table, 1));
    reads["every table"] = await rowsReadBy(run, refresh);
    await run("BEGIN");
    await refresh();
    // A NOT IN whose list does not fit in memory is read once for each row.
    await run("SET LOCAL work_mem = '256MB'");
    await expectEqualsQuery(run, "v", views.v);
    await run("COMMIT");
    return reads;
  });
}
