import { expect, onTestFinished, test, vi } from "vitest";
import { describeError } from "../../errors";
import { diagnose } from "../../logs/doctor/diagnose";
import { NEW_ORDER, shop } from "../../testing/shop";
import { expectEqualsQuery, refreshAndCompare } from "../../testing/views";
import { createView } from "../create";
import { refreshView } from "../refresh";
import { rebindOrder, rebindView } from "./rebind";
import { replaceView } from "./replace";

const SPENT = "SELECT customer_id, sum(total) AS spent, count(*) AS n FROM orders GROUP BY 1";
const OBJECTS = `SELECT (SELECT count(*) FROM pg_class) AS relations, (SELECT count(*) FROM pg_proc) AS functions,
  (SELECT count(*) FROM pg_trigger) AS triggers, (SELECT count(*) FROM tidemark.mviews) AS views`;
const KEPT = `SELECT relacl::text, obj_description(c.oid), v.refresh_method, v.target_lag::text, v.retention_period,
    (SELECT array[attacl::text, col_description(c.oid, attnum)] FROM pg_attribute WHERE attrelid = c.oid AND attname = 'spent') AS spent,
    (SELECT min(started_at) FROM tidemark.refresh_stats WHERE view_id = v.id) AS history
  FROM pg_class c, tidemark.views v WHERE c.oid = 'sales'::regclass AND v.name = 'public.sales'`;
const INDEXES = `SELECT string_agg(regexp_replace(indexdef, 'INDEX .* USING btree | WHERE shown', '', 'g'), ', ' ORDER BY indexname)
  FROM pg_indexes WHERE indexname ~ '^v\\d+_index'`;
const codes = async (db) => (await diagnose(db)).map(({ code }) => code);

/** `sales`, with one of everything that must be kept. */
async function fitted(options = {}) {
  const database = await shop({
    query: SPENT,
    refresh: "fast",
    targetLag: "42s",
    uniqueIndexes: ["customer_id"],
    indexes: ["n DESC"],
    ...options,
  });
  const [reader, clerk] = [await database.createRole(), await database.createRole()];
  await database.run(`DROP VIEW expected; GRANT SELECT ON sales TO ${reader} WITH GRANT OPTION; GRANT SELECT (spent) ON sales TO ${clerk};
    COMMENT ON VIEW sales IS 'It''s kept'; COMMENT ON COLUMN sales.spent IS 'cents'; SELECT tidemark.set_retention('sales', 7);
    ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC`);
  return { ...database, kept: await database.run(KEPT), reader: database.session(reader) };
}

test.each([
  ["adds a column", SPENT.replace(" FROM", ", max(discount) FROM"), "CREATE (o3 DESC), CREATE UNIQUE (o1)"],
  [
    "moves, adds and drops columns",
    "SELECT min(note), sum(total) AS spent, customer_id FROM orders GROUP BY 3",
    "CREATE UNIQUE (o3)",
  ],
])("a new query that %s leaves readers no gap, and everything else as it was", async (_, query, indexes) => {
  const { db, run, value, session, kept, reader } = await fitted();
  const above = "SELECT sum(spent) FROM plain";
  await run("CREATE VIEW plain WITH (security_barrier) AS SELECT spent FROM sales");
  await createView(db, { name: "above", query: above, refresh: "fast" });
  await createView(db, {
    name: "beside",
    query: "SELECT customer_id FROM sales ORDER BY spent",
    refresh: "fast",
  });
  let isOver = false;
  const repeat = async (connection, statement, expected) => {
    while (!isOver) expect(await connection(`SELECT pg_sleep(0.01); ${statement}`)).toEqual(expected);
  };
  const [replaced] = await Promise.all([
    replaceView(db, { name: "sales", query }).finally(() => (isOver = true)),
    repeat(reader, "SELECT count(*) FROM sales", [{ count: 10 }]),
    repeat(session(), "SELECT count(*) FROM plain", [{ count: 10 }]),
    repeat(session(), NEW_ORDER, []),
  ]);
  expect(replaced.notes).toContain("public.above reads it, so its next refresh is complete.");
  expect(await run(KEPT)).toEqual(kept);
  expect(await value(INDEXES)).toBe(indexes);
  expect(await value("SELECT reloptions FROM pg_class WHERE relname = 'plain'")).toEqual([
    "security_barrier=true",
  ]);
  await refreshView(db, "above", { nested: true });
  await refreshView(db, "beside");
  await run(NEW_ORDER);
  await refreshAndCompare(run, "sales", query);
  await refreshAndCompare(run, "above", above);
  expect(await codes(db)).toEqual([]);
});

test("real-time views stay current when one beneath them is replaced", async () => {
  const { db, run, value } = await shop({ query: SPENT, realTime: true });
  await createView(db, { name: "middle", query: "SELECT spent FROM sales", realTime: true });
  await createView(db, { name: "top", query: "SELECT sum(spent)::int FROM middle", realTime: true });
  await replaceView(db, { name: "sales", query: "SELECT sum(discount) AS spent FROM orders" });
  await run(NEW_ORDER);
  expect(await value("TABLE top")).toBe(await value("SELECT sum(discount)::int FROM orders"));
});

test("a refresh from SQL that meets the swap goes on to the new view", async () => {
  const { db, run, session, value } = await shop({ query: SPENT });
  const gate = session();
  const waits = (event) =>
    expect
      .poll(
        () =>
          value(
            `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = '${event}'`,
          ),
        {
          timeout: 30_000,
          interval: 10,
        },
      )
      .toBe(1);
  // Holds the swap up, past its lock timeout, at the point where it drops the old view.
  await run(`CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS 'BEGIN LOCK public.customers; RETURN NULL; END';
             CREATE TRIGGER pause AFTER DELETE ON tidemark.mviews EXECUTE FUNCTION pause()`);
  await gate("BEGIN; LOCK customers");
  const replacing = replaceView(db, { name: "sales", query: "SELECT count(*) FROM orders" });
  await waits("relation");
  const refreshing = session()("SELECT view_id, method FROM tidemark.refresh('sales')");
  await waits("advisory");
  await gate("COMMIT");
  expect(await refreshing).toEqual([{ view_id: (await replacing).id, method: "fast" }]);
});

test("a refresh whose snapshot is older than the swap gets a serialization error", async () => {
  const { db, session } = await shop({ query: SPENT, realTime: true });
  const old = session();
  const gate = session();
  await gate("BEGIN; LOCK sales IN ACCESS SHARE MODE");
  const stages = [];
  const replacing = replaceView(db, { name: "sales", query: SPENT }, ({ stage }) => stages.push(stage));
  await expect.poll(() => stages, { timeout: 30_000 }).toContain("swapping");
  await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await gate(`${NEW_ORDER}; COMMIT`);
  await replacing;
  await expectEqualsQuery(old, "sales", SPENT);
  await expect(old("SELECT tidemark.refresh('sales')")).rejects.toMatchObject({ code: "40001" });
});

test("a replacement that cannot work says why, and changes nothing", async () => {
  const { db, run } = await fitted();
  await run("CREATE VIEW plain AS SELECT spent FROM sales");
  const refused = async (query, cause) => {
    const before = await run(OBJECTS);
    expect((await replaceView(db, { name: "sales", query }).catch(describeError)).message).toMatch(cause);
    expect(await run(OBJECTS)).toEqual(before);
  };
  await refused("SELECT note FROM customers", /view plain cannot follow: column sales.spent does not exist/);
  await refused("SELECT 1.5 AS spent FROM customers", /view plain cannot follow: cannot change data type/);
  await refused("SELECT customer_id, total::int8 AS spent FROM orders", /duplicate key/);
  await refused("SELECT * FROM plain", /reads public.sales/);
  await run("CREATE MATERIALIZED VIEW copy AS TABLE sales");
  await refused("SELECT sum(total) AS spent FROM orders", /materialized view copy cannot follow/);
  await refreshAndCompare(run, "sales", SPENT);
});

test("the swap waits for a snapshot to which the new rows would be invisible, but not for ever", async () => {
  const { db, session, value } = await shop({ query: SPENT });
  const old = session();
  const [{ pid }] = await old("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT pg_backend_pid() AS pid");
  const progress = [];
  const smaller = { name: "sales", query: `${SPENT} HAVING customer_id < 4` };
  onTestFinished(() => void vi.useRealTimers());
  const anHourPasses = (step) => step.sessions && vi.setSystemTime(Date.now() + 3_600_000);
  await expect(replaceView(db, smaller, anHourPasses)).rejects.toThrow(`(pid ${pid})`);
  vi.useRealTimers();
  expect(await value("SELECT count(*) FROM tidemark.mviews")).toBe(1);

  const replacing = replaceView(db, smaller, (step) => progress.push(step));
  await expect.poll(() => progress.at(-1).sessions, { timeout: 30_000 }).toEqual([pid]);
  expect(await old("SELECT count(*) FROM sales")).toEqual([{ count: 10 }]);
  await old(`${NEW_ORDER}; COMMIT`);
  await replacing;
  expect(await value("SELECT sum(n)::int FROM sales")).toBe(17);
});

const REBUILD = `CREATE TABLE fresh AS SELECT note, total * 2 AS total, customer_id FROM orders;
  ALTER TABLE orders RENAME TO backup; ALTER TABLE fresh RENAME TO orders`;

test.each([
  ["kept", REBUILD],
  ["dropped", `${REBUILD}; DROP TABLE backup CASCADE`],
  ["dropped, taking a real-time view along", `${REBUILD}; DROP TABLE backup CASCADE`, { realTime: true }],
])(
  "after a table was rebuilt and the old one %s, the doctor points at rebind, which keeps everything",
  async (_, rebuild, options) => {
    const { db, run, value, kept } = await fitted(options);
    await run(`ALTER VIEW sales RENAME n TO placed; SELECT tidemark.refresh('sales'); ${rebuild}`);
    expect(await diagnose(db)).toContainEqual(
      expect.objectContaining({
        code: "needs_rebind",
        repair: null,
        hint: expect.stringContaining("tidemark rebind public.sales"),
      }),
    );
    await rebindView(db, "sales");
    expect(await run(KEPT)).toEqual(kept);
    expect(await value(INDEXES)).toBe("CREATE (o3 DESC), CREATE UNIQUE (o1)");
    await run("INSERT INTO orders VALUES ('new', 1, 1)");
    await refreshAndCompare(run, "sales", SPENT);
    expect(await value("SELECT sum(placed)::int FROM sales")).toBe(41);
    expect(await codes(db)).toEqual([]);
  },
);

test("views that CASCADE took one after another are rebound upstream first", async () => {
  const { db, run, value } = await shop({ query: SPENT, realTime: true });
  await createView(db, { name: "above", query: "SELECT sum(spent)::int FROM sales" });
  await replaceView(db, { name: "sales", query: SPENT });
  await run(`${REBUILD}; DROP TABLE backup CASCADE`);
  const order = (await rebindOrder(db, null)).map(({ name }) => name);
  expect(order).toEqual(["public.sales", "public.above"]);
  for (const name of order) await rebindView(db, name);
  expect(await value("TABLE above")).toBe(16400);
});

test("a column is retyped between unbind and rebind, through a view on a view and after a rename", async () => {
  const { db, run, value, kept, reader } = await fitted();
  await createView(db, { name: "above", query: "CREATE VIEW x (most) AS SELECT max(spent) FROM sales" });
  await createView(db, { name: "live", query: "SELECT total FROM orders", realTime: true });
  await createView(db, { name: "notes", query: "SELECT note FROM orders" });
  await run("ALTER TABLE orders RENAME customer_id TO buyer");
  const retype = "ALTER TABLE orders ALTER total TYPE numeric USING total / 100.0";
  await expect(run(retype)).rejects.toThrow("cannot alter type");

  expect(await value("SELECT tidemark.unbind('orders', 'total')")).toEqual([
    "public.sales",
    "public.above",
    "public.live",
  ]);
  await run(`${retype}; ${NEW_ORDER}`);
  expect(await reader("SELECT count(*) FROM sales")).toEqual([{ count: 10 }]);
  await expect(run("TABLE live")).rejects.toThrow("unbound");
  expect(await codes(db)).toEqual(["needs_rebind", "needs_rebind", "needs_rebind"]);

  for (const { name } of await rebindOrder(db, null)) await rebindView(db, name);
  expect(await run(KEPT)).toEqual(kept);
  expect(await value("SELECT most::float8 FROM above")).toBe(84.2);
  expect(await value("SELECT count(*) FROM live")).toBe(41);
  expect(await value("SELECT query FROM tidemark.mviews WHERE relation = 'live'::regclass")).toBe(
    "SELECT total FROM orders",
  );
  await refreshAndCompare(run, "notes", "SELECT note FROM orders");
  expect(await codes(db)).toEqual([]);
});
