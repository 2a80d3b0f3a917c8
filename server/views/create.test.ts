import { expect, test } from "vitest";
import { describeError } from "../errors";
import { testDatabase } from "../testing/database";
import { everyKindOfWrite, NEW_ORDER, SALES, SHOP, shop } from "../testing/shop";
import { refreshAndCompare } from "../testing/views";
import { alterView } from "./alter";
import { createView } from "./create";
import { dropView } from "./drop";
import { refreshView } from "./refresh";

const OBJECTS = `SELECT (SELECT count(*) FROM pg_class) AS relations, (SELECT count(*) FROM pg_proc) AS functions,
  (SELECT count(*) FROM pg_type) AS types, (SELECT count(*) FROM pg_trigger) AS triggers,
  (SELECT count(*) FROM tidemark.mviews) AS views, (SELECT count(*) FROM tidemark.mlogs) AS logs`;

const columnsOf = (view) => `SELECT attname, format_type(atttypid, atttypmod), attcollation
  FROM pg_attribute WHERE attrelid = '${view}'::regclass AND attnum > 0 ORDER BY attnum`;

test("bad input gets its cause and a fix, and leaves nothing behind", async () => {
  const { db, run, session } = await testDatabase();
  await run(SHOP);
  await session("postgres")(
    "CREATE TABLE secrets (id int); CREATE TABLE shared (id int); GRANT SELECT ON shared TO dba",
  );
  const before = await run(OBJECTS);
  for (const [view, cause] of [
    [{ query: "SELECT id\nFORM orders" }, "line 2, column 6"],
    [{ query: " -- nothing" }, "empty"],
    [{ query: "SELECT 1; DROP TABLE orders" }, "2 statements"],
    [{ query: "DELETE FROM orders" }, "writes nothing"],
    [{ query: "WITH d AS (DELETE FROM orders RETURNING id) TABLE d" }, "writes nothing"],
    [{ query: "SELECT id FROM orders FOR UPDATE" }, "locks rows"],
    [{ query: "TABLE nowhere" }, '"nowhere" does not exist'],
    [{ query: "SELECT id, id FROM orders" }, "more than once"],
    [{ query: "TABLE secrets" }, "permission denied"],
    [{ query: "TABLE shared", refresh: "fast" }, "GRANT postgres TO dba"],
    [{ query: "SELECT random()", refresh: "fast" }, "VOLATILE"],
    [{ query: "SELECT 1 / discount FROM orders" }, "division by zero"],
    [{ query: `SELECT '${"x".repeat(1_000_000)}'` }, "1 MB"],
    [{ query: `SELECT ${"(SELECT ".repeat(5000)}1${")".repeat(5000)}` }, "1000 deep"],
    [{ name: "orders" }, "already exists"],
    [{ name: "two words" }, "not a valid name"],
    [{ name: "nowhere.v" }, '"nowhere" does not exist'],
    [{ indexes: ["regoin"] }, "not a list of the view's columns"],
    [{ uniqueIndexes: ["customers"] }, "Key (customers)=(4)"],
    [{ targetLag: "soon" }, "soon"],
  ]) {
    const problem = await createView(db, { name: "v", query: SALES, ...view }).catch(describeError);
    expect(problem.message, JSON.stringify(view).slice(0, 80)).toMatch(cause);
    expect(problem.hint, problem.message).toBeTruthy();
    expect(await run(OBJECTS)).toEqual(before);
  }
});

test.each([
  `\uFEFF-- sales\r\n${SALES.replaceAll("\n", "\r\n")};\r\n/* end */`,
  `CREATE MATERIALIZED VIEW anything AS ${SALES} WITH NO DATA;`,
  `create or replace view anything as (${SALES}) -- why`,
])("a query is taken as people save it: %#", async (query) => {
  const { db, run } = await testDatabase();
  await run(SHOP);
  await createView(db, { name: "sales", query, refresh: "fast" });
  await refreshAndCompare(run, "sales", SALES);
});

test("a view has exactly its query's columns and types, keeps its order and rejects writes", async () => {
  const query = `SELECT note::varchar(9) COLLATE "C" AS w, total::numeric(9,2) AS shown, id::positive AS hash, ARRAY[id] AS o1
    FROM orders ORDER BY discount DESC, id`;
  const { run, check } = await shop({ query }, `${SHOP}; CREATE DOMAIN positive AS int CHECK (VALUE > 0)`);
  await run(NEW_ORDER);
  await check();
  expect(await run(columnsOf("sales"))).toEqual(await run(columnsOf("expected")));
  expect(await run("TABLE sales")).toEqual(await run("TABLE expected"));
  await expect(run("DELETE FROM sales")).rejects.toThrow("cannot delete");
});

test("any legal name works, and the view follows renames", async () => {
  const { db, run } = await testDatabase();
  const table = `"a'b""c$$%s\\${"é".repeat(25)}"`;
  await run(
    `CREATE SCHEMA "S 1"; CREATE TABLE "S 1".${table} (xid int, "select" int, c1 int, w int, "$1 ?" int)`,
  );
  const query = `SELECT xid, "select", c1 AS "Group Rows", sum(w), max("$1 ?") FROM "S 1".${table} AS i GROUP BY 1, 2, 3`;
  await createView(db, {
    name: '"S 1"."It\'s"',
    query,
    refresh: "fast",
    indexes: ['"Group Rows" DESC, xid'],
  });
  await run(`ALTER VIEW "S 1"."It's" RENAME TO moved; ALTER VIEW "S 1".moved SET SCHEMA public;
             INSERT INTO "S 1".${table} VALUES (1, 2, 3, 4, 5)`);
  await refreshAndCompare(run, "moved", query);
});

test("a view without data says so until its first refresh", async () => {
  const { db, run, check } = await shop({ withData: false, refresh: "fast" });
  await expect(run("TABLE sales")).rejects.toThrow("has not been populated");
  expect(await refreshView(db, "sales")).toMatchObject({
    method: "complete",
    reason: "it has never been refreshed",
  });
  await run(NEW_ORDER);
  await check();
});

test("a COMPLETE view has no log until its method is changed", async () => {
  const { db, run, value, check } = await shop({ refresh: "complete" });
  expect(await value("SELECT count(*) FROM tidemark.logs")).toBe(0);
  await alterView(db, "sales", { refresh: "fast" });
  await refreshView(db, "sales");
  await run(NEW_ORDER);
  await check();
});

test("views share a log of the columns that they read, and dropping them leaves no trace", async () => {
  const { db, run, value } = await testDatabase();
  await run(SHOP);
  const before = await run(OBJECTS);
  const logged = () =>
    value("SELECT string_agg(name, ' ') FROM tidemark.log_columns(tidemark.log_id('orders'))");
  await createView(db, { name: "sales", query: SALES });
  await createView(db, { name: "notes", query: "SELECT note, total FROM orders" });
  await createView(db, { name: "above", query: "SELECT count(*) FROM notes" });
  expect(await logged()).toBe("customer_id total discount note");

  await expect(dropView(db, "notes")).rejects.toMatchObject({ code: "view_has_dependents" });
  await dropView(db, "above");
  expect(await dropView(db, "notes")).toMatchObject({ droppedLogs: [] });
  expect(await logged()).toBe("customer_id total discount");
  await run(everyKindOfWrite());
  await refreshAndCompare(run, "sales", SALES);
  expect(await dropView(db, "sales")).toMatchObject({ droppedLogs: ["public.customers", "public.orders"] });
  expect(await run(OBJECTS)).toEqual(before);
});

test("what is left of a view dropped with its table does not attach to new ones of the same names", async () => {
  const { db, run, value } = await shop();
  await run(`DROP TABLE orders, customers CASCADE; ${SHOP}`);
  await expect(refreshView(db, "sales")).rejects.toThrow();
  await dropView(db, "sales");
  expect(await value("SELECT count(*) FROM tidemark.logs")).toBe(0);
  await createView(db, { name: "sales", query: SALES });
  await run(NEW_ORDER);
  await refreshAndCompare(run, "sales", SALES);
});
