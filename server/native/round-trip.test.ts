import { expect, onTestFinished, test } from "vitest";
import { installCatalog } from "../catalog/install";
import { connect, disconnect } from "../database/connect";
import { testDatabase } from "../testing/database";
import { expectEqualsQuery } from "../testing/views";
import { createView } from "../views/create";
import { refreshView } from "../views/refresh";
import { verifyView } from "../views/verify";
import { adoptView } from "./adopt/adopt";
import { previewAdoption } from "./adopt/plan";
import { ejectView } from "./eject";
import {
  estate,
  lesserRole,
  ODD,
  ODD_QUERY,
  ORDERS,
  SOME_WRITES,
  schemaDump,
  TOTALS,
  withTotals,
} from "./testing/estate";
import { uninstall } from "./uninstall";

async function withEstate(options = {}) {
  const database = await testDatabase(options);
  const [owner, manager, reader] = [
    await lesserRole(database),
    await lesserRole(database),
    await database.createRole(),
  ];
  await database.run(estate(owner, manager, reader));
  return { ...database, owner, reader };
}

test.each([
  ["adopt", false],
  ["adopt --replace", true],
])("%s and eject leave the schema's dump unchanged", async (_, replace) => {
  const database = await withEstate();
  const { db, run, value, session, owner, reader } = database;
  const before = await schemaDump(database, "-N", "tidemark");
  await run(SOME_WRITES);

  const adoption = await adoptView(db, ODD, { replace });
  expect(adoption.refreshProblem).toBeNull();
  await expectEqualsQuery(run, ODD, ODD_QUERY);
  await expectEqualsQuery(run, "third", "SELECT region, o1, o1 FROM plain");
  await run(SOME_WRITES);
  if (replace) expect(await refreshView(db, ODD)).toMatchObject({ method: "fast" });
  else await session(owner)(`REFRESH MATERIALIZED VIEW CONCURRENTLY ${ODD}`);
  await expectEqualsQuery(run, ODD, ODD_QUERY);
  expect(await verifyView(db, ODD)).toMatchObject({ equal: true });
  expect(await session(reader)(`SELECT * FROM ${ODD}`)).toHaveLength(3);
  expect(await value("SELECT best()")).toEqual(await value(`SELECT max(o1) FROM (${ODD_QUERY}) q`));

  await run(SOME_WRITES);
  await ejectView(db, ODD);
  expect(await schemaDump(database, "-N", "tidemark")).toBe(before);
  await expectEqualsQuery(run, ODD, ODD_QUERY);
  expect(await run("SELECT matviewname FROM pg_matviews WHERE NOT ispopulated")).toEqual([
    { matviewname: "unfilled" },
  ]);
  expect(
    await value("SELECT (SELECT count(*) FROM tidemark.mviews) + (SELECT count(*) FROM tidemark.mlogs)"),
  ).toBe(0);
});

test("uninstall leaves no trace of a chain of views adopted in both ways", async () => {
  const database = await withEstate({ installed: false });
  const { db, run } = database;
  const before = await schemaDump(database);
  await installCatalog(db);
  await adoptView(db, "third");
  await adoptView(db, ODD, { replace: true });
  await adoptView(db, "second");
  await refreshView(db, "second");
  await run(SOME_WRITES);

  await uninstall(db);
  expect(await schemaDump(database)).toBe(before);
  await expectEqualsQuery(
    run,
    "third",
    `SELECT "Re""gion", o1, o1 FROM (${ODD_QUERY}) q WHERE "Re""gion" <> 'south'`,
  );
});

test.each([false, true])("a view WITH NO DATA stays so, and can be filled (replace: %s)", async (replace) => {
  const database = await withTotals();
  const { db, run } = database;
  await run("REFRESH MATERIALIZED VIEW totals WITH NO DATA");
  const before = await schemaDump(database, "-N", "tidemark");
  await adoptView(db, "totals", { replace });
  await expect(run("TABLE totals")).rejects.toThrow(
    /"totals" has not been populated|public.totals has not been populated/,
  );
  await ejectView(db, "totals");
  await expect(run("TABLE totals")).rejects.toThrow(/not been populated/);
  expect(await schemaDump(database, "-N", "tidemark")).toBe(before);

  await adoptView(db, "totals", { replace });
  await run(replace ? "SELECT tidemark.refresh('totals')" : "REFRESH MATERIALIZED VIEW totals");
  await expectEqualsQuery(run, "totals", TOTALS);
});

test("eject makes a view that Tidemark created native, under its present names, and its readers go on", async () => {
  const { db, run } = await testDatabase();
  await run(`${ORDERS} CREATE TABLE sums_idx ()`);
  await createView(db, { name: "totals", query: TOTALS, uniqueIndexes: ["region"], indexes: ["total DESC"] });
  await createView(db, { name: "whole", query: "SELECT sum(total) FROM totals", refresh: "fast" });
  await run("ALTER VIEW totals RENAME TO sums; ALTER VIEW sums RENAME total TO amount");

  await ejectView(db, "sums");
  expect(await run("SELECT indexdef FROM pg_indexes WHERE tablename = 'sums' ORDER BY indexname")).toEqual([
    { indexdef: "CREATE INDEX sums_idx1 ON public.sums USING btree (amount DESC)" },
    { indexdef: "CREATE UNIQUE INDEX sums_idx2 ON public.sums USING btree (region)" },
  ]);
  await run(`${SOME_WRITES} REFRESH MATERIALIZED VIEW CONCURRENTLY sums`);
  await refreshView(db, "whole");
  await expectEqualsQuery(run, "whole", "SELECT sum(amount) FROM orders");
});

test("an operator from outside the search path keeps its meaning", async () => {
  const database = await testDatabase();
  const { db, run, value } = database;
  await run(`CREATE SCHEMA ext; CREATE EXTENSION citext SCHEMA ext; SET search_path = public, ext;
    CREATE TABLE a (k citext); CREATE TABLE b (k citext); INSERT INTO a VALUES ('X'); INSERT INTO b VALUES ('x');
    CREATE MATERIALIZED VIEW pairs AS SELECT k FROM a JOIN b USING (k);
    CREATE VIEW again AS SELECT k FROM pairs JOIN b USING (k)`);
  const before = await schemaDump(database, "-N", "tidemark");
  await adoptView(db, "pairs");
  expect(await value("SELECT count(*) FROM again")).toBe(1);
  await ejectView(db, "pairs");
  expect(await value("SELECT count(*) FROM again")).toBe(1);
  expect(await schemaDump(database, "-N", "tidemark")).toBe(before);
});

test("rows stay in their tablespace whatever the session's default, and a dry run names each missing right", async () => {
  const database = await withTotals();
  const { db, run, value, session, url } = database;
  const admin = session("postgres");
  const name = await value("SELECT current_database()");
  await admin("SET allow_in_place_tablespaces = on");
  await admin(`CREATE TABLESPACE ${name} LOCATION ''`);
  await admin(`ALTER MATERIALIZED VIEW totals SET TABLESPACE ${name}; ALTER SCHEMA public OWNER TO postgres`);
  await expect(previewAdoption(db, "totals")).rejects.toMatchObject({
    hint: expect.stringContaining(`ON SCHEMA public TO dba; GRANT CREATE ON TABLESPACE ${name} TO dba;`),
  });
  await admin(`GRANT CREATE ON SCHEMA public TO dba; GRANT CREATE ON TABLESPACE ${name} TO dba`);
  const before = await schemaDump(database, "-N", "tidemark");
  const elsewhere = connect(`${url}?default_tablespace=${name}`);
  onTestFinished(() => disconnect(elsewhere));
  const MOVED =
    "SELECT relname FROM pg_class WHERE reltablespace <> 0 AND relkind IN ('r', 'm') AND NOT relisshared";

  await adoptView(elsewhere, "totals", { replace: true });
  expect(await run(MOVED)).toEqual([{ relname: "v1_result" }]);
  await ejectView(elsewhere, "totals");
  expect(await schemaDump(database, "-N", "tidemark")).toBe(before);
});
