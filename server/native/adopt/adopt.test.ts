import { expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { postgresProgram, psql } from "../../testing/programs";
import { expectEqualsQuery } from "../../testing/views";
import { upgrade } from "../../upgrade/upgrade";
import { alterView } from "../../views/alter";
import { createView } from "../../views/create";
import { dropView } from "../../views/drop";
import { refreshView } from "../../views/refresh";
import { rebindView } from "../../views/replace/rebind";
import { ejectView } from "../eject";
import { scheduleNativeView } from "../schedule/schedule";
import { lesserRole, SOME_WRITES, schemaDump, TOTALS, WAITING_FOR_LOCK, withTotals } from "../testing/estate";
import { adoptView } from "./adopt";
import { previewAdoption } from "./plan";

const ROWS_READ =
  "SELECT pg_stat_get_xact_tuples_returned('orders'::regclass) + pg_stat_get_xact_tuples_fetched('orders'::regclass)";

test("REFRESH from a function gives the current answer without reading the table", async () => {
  const { db, run, value } = await withTotals();
  await run(
    `CREATE FUNCTION nightly() RETURNS void LANGUAGE plpgsql AS 'BEGIN REFRESH MATERIALIZED VIEW totals; END'`,
  );
  await expect(adoptView(db, "totals", { realTime: false })).rejects.toThrow("would copy old rows");
  const { maintainedView } = await adoptView(db, "totals");
  await expect(alterView(db, maintainedView, { realTime: false })).rejects.toThrow("would copy old rows");
  for (const call of [
    "SELECT nightly()",
    "REFRESH MATERIALIZED VIEW CONCURRENTLY totals",
    "SELECT tidemark.refresh('totals')",
  ]) {
    await run(SOME_WRITES);
    await run("BEGIN");
    const before = await value(ROWS_READ);
    await run(call);
    expect(await value(ROWS_READ), call).toBe(before);
    await run("COMMIT");
    await expectEqualsQuery(run, "totals", TOTALS);
  }
  await dropView(db, "totals");
  expect(
    await run(
      "SELECT FROM pg_matviews UNION ALL SELECT FROM tidemark.views UNION ALL SELECT FROM tidemark.logs",
    ),
  ).toEqual([]);
});

test("a query that cannot refresh fast is refused with the reason, unless that is allowed", async () => {
  const { db, run } = await withTotals();
  const query =
    "WITH RECURSIVE r (n) AS (SELECT max(id) FROM orders UNION SELECT n + 1 FROM r WHERE n < 40) TABLE r";
  await run(`CREATE MATERIALIZED VIEW counted AS ${query}`);
  await expect(adoptView(db, "counted")).rejects.toThrow(/would gain nothing: .*recursive/i);
  await adoptView(db, "counted", { allowComplete: true });
  await run(`${SOME_WRITES} REFRESH MATERIALIZED VIEW counted`);
  await expectEqualsQuery(run, "counted", query);
  await expect(adoptView(db, "counted")).rejects.toThrow(/adopted already/);
  await expect(adoptView(db, "orders")).rejects.toThrow(/no native materialized view named orders/);
});

test("a dry run changes nothing, and for --replace lists the calls that must change", async () => {
  const database = await withTotals();
  await database.run(`
    CREATE VIEW above AS TABLE totals;
    CREATE FUNCTION plain() RETURNS void LANGUAGE sql AS 'refresh  materialized\n view /* all */ concurrently PUBLIC."totals"';
    CREATE FUNCTION any_view(v text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE format('REFRESH MATERIALIZED VIEW %I', v); END $$;
    CREATE FUNCTION others() RETURNS void LANGUAGE plpgsql
      AS 'BEGIN REFRESH MATERIALIZED VIEW totals_2; REFRESH MATERIALIZED VIEW archive.totals; END';
    CREATE FUNCTION both_views() RETURNS void LANGUAGE plpgsql
      AS 'BEGIN REFRESH MATERIALIZED VIEW totals_2; REFRESH MATERIALIZED VIEW totals; END';
    CREATE SCHEMA cron; CREATE TABLE cron.job (jobid bigint, jobname text, command text, database text);
    INSERT INTO cron.job VALUES (7, 'nightly', 'REFRESH MATERIALIZED VIEW totals', current_database()),
      (8, NULL, 'REFRESH MATERIALIZED VIEW totals', 'another')`);
  const before = await schemaDump(database);
  expect(await previewAdoption(database.db, "totals", { replace: true })).toMatchObject({
    indexes: ["totals_key"],
    dependents: [{ name: "public.above", effect: "repointed" }],
    calls: [
      { place: "public.any_view(pg_catalog.text)", isCertain: false },
      { place: "public.both_views()", isCertain: true },
      { place: "public.plain()", isCertain: true },
      { source: "pg_cron", place: "job 7 (nightly)" },
    ],
    notSearched: ["pg_stat_statements"],
  });
  expect(await schemaDump(database)).toBe(before);
});

test("what uses the view's row type is named in the refusal", async () => {
  const { db, run } = await withTotals();
  await run("CREATE FUNCTION all_totals() RETURNS SETOF totals LANGUAGE sql AS 'TABLE totals'");
  await expect(previewAdoption(db, "totals")).rejects.toThrow(/because of function public.all_totals\(\)/);
});

test("what refers to an index that would be built anew is named in the refusal", async () => {
  const { db, run } = await withTotals();
  await run(`CREATE MATERIALIZED VIEW above AS TABLE totals; CREATE INDEX above_key ON above (region);
    CREATE VIEW sizes AS SELECT pg_relation_size('totals_key')`);
  await createView(db, { name: "measured", query: "SELECT pg_relation_size('above_key')" });
  for (const replace of [false, true]) {
    await expect(previewAdoption(db, "totals", { replace })).rejects.toThrow(
      "because Tidemark view public.measured refers to index public.above_key, and view public.sizes refers to index public.totals_key.",
    );
  }
  await dropView(db, "measured");
  await run("CREATE OR REPLACE VIEW sizes AS SELECT pg_relation_size('totals_key'::text::regclass)");
  await adoptView(db, "totals");
  await run("CREATE FUNCTION size() RETURNS int8 RETURN pg_relation_size('totals_key')");
  await expect(ejectView(db, "totals")).rejects.toThrow(
    "function public.size() refers to index public.totals_key",
  );
});

test("nothing that a lesser owner controls is run with the catalog owner's rights", async () => {
  const database = await withTotals();
  const { db, run, session } = database;
  const owner = await lesserRole(database);
  await run(`GRANT ALL ON orders TO ${owner}; CREATE TABLE guarded (n int); GRANT SELECT ON guarded TO ${owner};
    ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; CREATE TABLE withdrawn (n int); GRANT SELECT ON withdrawn TO ${owner}`);
  await session(owner)(`
    CREATE FUNCTION checked(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql
      AS $$ BEGIN IF user <> '${owner}' THEN RAISE 'ran as %', user; END IF; RETURN n; END $$;
    CREATE DOMAIN own AS int; CREATE VIEW own_view AS SELECT id FROM orders;
    CREATE MATERIALIZED VIEW by_function AS SELECT checked(1) + id AS n FROM orders;
    CREATE MATERIALIZED VIEW by_domain AS SELECT id::own FROM orders;
    CREATE MATERIALIZED VIEW by_view AS TABLE own_view;
    CREATE MATERIALIZED VIEW by_policy AS TABLE guarded;
    CREATE MATERIALIZED VIEW by_grant AS TABLE withdrawn;
    CREATE MATERIALIZED VIEW by_name AS SELECT current_user::text AS who;
    CREATE MATERIALIZED VIEW by_index AS SELECT id FROM orders; CREATE INDEX ON by_index (checked(id));
    CREATE MATERIALIZED VIEW above AS SELECT checked(1) + id AS n FROM by_index`);
  await run(`REVOKE SELECT ON withdrawn FROM ${owner}`);
  for (const name of ["by_function", "by_domain", "by_view", "by_policy", "by_grant", "by_name", "by_index"])
    await expect(adoptView(db, name, { replace: true, allowComplete: true }), name).rejects.toMatchObject({
      code: "would_gain_rights",
    });

  // An index that stays on a materialized view, and a dependent that is built again, run as their owner.
  await adoptView(db, "by_index");
  await ejectView(db, "by_index");
  await expect(session(owner)("TABLE tidemark.mviews")).rejects.toThrow(/permission denied/);
});

test("a refresh stops when the owner loses a right, and eject then applies row security as PostgreSQL does", async () => {
  const database = await withTotals();
  const { db, run, value, session } = database;
  const owner = await lesserRole(database);
  await run(`GRANT SELECT ON orders TO ${owner}; ALTER MATERIALIZED VIEW totals OWNER TO ${owner}`);
  const { maintainedView } = await adoptView(db, "totals");
  const refresh = () => session(owner)("REFRESH MATERIALIZED VIEW totals");
  await run(`REVOKE SELECT ON orders FROM ${owner}`);
  await expect(refresh()).rejects.toThrow(/public.orders, which its owner may not/);
  await run(`GRANT SELECT ON orders TO ${owner}; ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
    CREATE POLICY north ON orders USING (region = 'north')`);
  await expect(refresh()).rejects.toThrow(/row security/);
  await expect(refreshView(db, maintainedView)).rejects.toThrow();
  await ejectView(db, "totals");
  expect(await value("SELECT string_agg(region, ' ') FROM totals")).toBe("north");
});

test("a replaced view of another owner stays readable when it is compiled again or made real-time", async () => {
  const database = await withTotals();
  const { db, run, session } = database;
  const owner = await lesserRole(database);
  await run(`GRANT SELECT ON orders TO ${owner}; ALTER MATERIALIZED VIEW totals OWNER TO ${owner}`);
  await adoptView(db, "totals", { replace: true, refresh: "complete" });
  const asOwner = session(owner);
  await alterView(db, "totals", { refresh: "force" });
  await expectEqualsQuery(asOwner, "totals", TOTALS);
  await alterView(db, "totals", { realTime: true });
  await run(SOME_WRITES);
  await expectEqualsQuery(asOwner, "totals", TOTALS);
});

test("while it waits for a lock others go on, and a change made meanwhile undoes it all", async () => {
  const database = await withTotals();
  const { db, run, value, session } = database;
  const holder = session();
  await holder("BEGIN; TABLE totals");
  const adoption = adoptView(db, "totals").catch((error) => error);
  await expect.poll(() => value(WAITING_FOR_LOCK), { timeout: 30_000, interval: 10 }).toBeDefined();
  await run(`${SOME_WRITES} TABLE totals; COMMENT ON MATERIALIZED VIEW totals IS 'meanwhile'`);
  await holder("COMMIT");
  expect(await adoption).toMatchObject({ code: "changed_meanwhile" });
  expect(
    await run(
      "SELECT FROM pg_trigger WHERE tgrelid = 'orders'::regclass UNION ALL SELECT FROM tidemark.views",
    ),
  ).toEqual([]);
  expect(await run("SELECT FROM pg_namespace WHERE nspname LIKE 'tidemark_%'")).toEqual([]);
});

test("a REFRESH whose snapshot is older than the adoption succeeds", async () => {
  const { db, run, session } = await withTotals();
  const early = session();
  await early("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  await adoptView(db, "totals");
  await early("REFRESH MATERIALIZED VIEW totals; COMMIT");
  await expectEqualsQuery(run, "totals", TOTALS);
});

test("a replacement keeps its schedule and retention, and an earlier transaction still sees its rows", async () => {
  const { db, run, value, session } = await withTotals();
  await scheduleNativeView(db, "totals", { cron: "0 3 * * *", timeZone: "Asia/Tokyo" });
  await run("SELECT tidemark.set_retention('totals', 90)");
  const early = session();
  await early("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT");
  const adoption = adoptView(db, "totals", { replace: true });
  await expect
    .poll(() => value("SELECT relkind FROM pg_class WHERE relname = 'totals'"), { timeout: 30_000 })
    .toBe("v");
  await expectEqualsQuery(early, "totals", TOTALS);
  await early("COMMIT");
  expect(await adoption).toMatchObject({ staysRealTime: false });
  expect(await run("SELECT real_time, cron, time_zone, retention_period FROM tidemark.views")).toEqual([
    { real_time: false, cron: "0 3 * * *", time_zone: "Asia/Tokyo", retention_period: 90 },
  ]);
});

test("an adopted view lets a column be retyped between unbind and rebind", async () => {
  const { db, run } = await withTotals();
  await adoptView(db, "totals");
  await run(
    "SELECT tidemark.unbind('orders', 'amount'); ALTER TABLE orders ALTER amount TYPE numeric(14, 2)",
  );
  await rebindView(db, "totals");
  await run(`${SOME_WRITES} REFRESH MATERIALIZED VIEW totals`);
  await expectEqualsQuery(run, "totals", TOTALS);
  await ejectView(db, "totals");
});

test.each([[[]], [["-s"]]])("an adopted view survives pg_dump %s", async (options) => {
  const source = await withTotals();
  await adoptView(source.db, "totals");
  await source.run(SOME_WRITES);
  const { db, url, run } = await testDatabase({ installed: false });
  await psql(url, await postgresProgram("pg_dump", [...options, source.url]));
  await upgrade(db);
  await run("INSERT INTO orders VALUES (100, 'west', 5); REFRESH MATERIALIZED VIEW totals");
  await expectEqualsQuery(run, "totals", TOTALS);
  await refreshView(db, "totals");
  await ejectView(db, "totals");
  expect(await run("TABLE tidemark.views")).toEqual([]);
});
