import { expect, onTestFinished, test } from "vitest";
import { installCatalog } from "../../catalog/install";
import { listNativeViews } from "../../catalog/reads/native-views";
import { connect, disconnect } from "../../database/connect";
import { startTestCluster } from "../../testing/cluster";
import { testDatabase } from "../../testing/database";
import { standbyOf } from "../../testing/standby";
import { alterView } from "../../views/alter";
import { explainQuery } from "../../views/explain";
import { applicationSetup } from "../../workloads/applications/application";
import { forum } from "../../workloads/applications/forum";
import { adoptView } from "../adopt/adopt";
import { lesserRole, withTotals } from "../testing/estate";
import { assess } from "./assess";

const JOINED = `
  CREATE TABLE regions (code varchar(10), name text);
  CREATE MATERIALIZED VIEW named AS SELECT o.id, r.name FROM orders o JOIN regions r ON r.code = o.region WITH NO DATA;
  CREATE MATERIALIZED VIEW lucky AS SELECT region FROM totals WHERE random() < 0.5`;

test("without a catalog it gives the compiler's own verdicts, reasons, tables and indexes", async () => {
  const database = await testDatabase({ installed: false });
  const { db, run } = database;
  const queries = {
    ...Object.fromEntries(Object.entries(forum.views).slice(0, 4)),
    stable_call: "SELECT today(n) FROM counts",
    lying_call: "SELECT lying(n) FROM counts",
    pure_call: "SELECT twice(n), d FROM over_counts",
    from_text: "SELECT (n || '-01-01')::date AS day, count(DISTINCT d), sum(n) FROM counts GROUP BY 1",
    from_varchar: "SELECT n::varchar(10)::timestamp(3) AS at FROM counts",
    unlogged: "SELECT * FROM scratch",
    recursive: "WITH RECURSIVE r (n) AS (SELECT n FROM counts UNION SELECT n + 1 FROM r WHERE n < 3) TABLE r",
    system: "SELECT relname FROM pg_class",
  };
  await run(`${applicationSetup(forum)};
    CREATE DOMAIN positive AS numeric(5, 1) NOT NULL; CREATE DOMAIN deeper AS positive;
    CREATE TABLE counts (n int, d deeper); CREATE UNLOGGED TABLE scratch (n int); CREATE VIEW over_counts AS TABLE counts;
    CREATE FUNCTION today(int) RETURNS date STABLE RETURN current_date;
    CREATE FUNCTION lying(int) RETURNS bigint IMMUTABLE LANGUAGE sql AS 'SELECT count(*) FROM public.counts';
    CREATE FUNCTION twice(int) RETURNS int IMMUTABLE RETURN $1 * 2`);
  for (const [name, query] of Object.entries(queries))
    await run(`CREATE MATERIALIZED VIEW ${name} AS ${query} WITH NO DATA`);
  // The role that assesses could install, and so log tables that this owner could not.
  await run(`ALTER MATERIALIZED VIEW from_text OWNER TO ${await lesserRole(database)}`);
  const { views } = await assess(db, Object.keys(queries));

  await installCatalog(db);
  for (const [name, query] of Object.entries(queries)) {
    const { fast, reasons, tables, indexes } = await explainQuery(db, query);
    const view = views.find((each) => each.name === `public.${name}`);
    expect
      .soft({ ...view, tables: Object.keys(view?.logs ?? {}).sort() }, name)
      .toMatchObject({ fast, tables, indexes });
    if (!fast)
      expect.soft(view?.reason?.replace("public.", ""), name).toBe(reasons[0]?.replace("public.", ""));
  }
  expect(views.filter(({ fast }) => !fast).length).toBeGreaterThanOrEqual(5);
});

test("a read-only session of a role with no rights sees dependencies, tables, indexes and growth", async () => {
  const database = await withTotals({ installed: false });
  await database.run(`${JOINED}; UPDATE orders SET amount = 1; SELECT pg_stat_force_next_flush()`);
  await database.run("SELECT");
  const db = connect(`${database.urlFor(await database.createRole())}?default_transaction_read_only=on`);
  onTestFinished(() => disconnect(db));

  const { views, tables, indexes } = await assess(db);
  expect(views).toMatchObject([
    {
      name: "public.lucky",
      fast: false,
      reason: expect.stringContaining("random"),
      reads: ["public.totals"],
    },
    { name: "public.named", fast: true, isPopulated: false, reads: ["public.orders", "public.regions"] },
    {
      name: "public.totals",
      fast: true,
      readBy: ["public.lucky"],
      estimatedBytes: await database.value("SELECT pg_total_relation_size('totals')"),
    },
  ]);
  expect(tables).toMatchObject([
    { table: "public.orders", hasLog: false, views: ["public.named", "public.totals"] },
    { table: "public.regions", rowsPerDay: 0 },
  ]);
  const [{ columns, rowsPerDay, countedSince }] = tables;
  expect(columns.toSorted()).toEqual(["amount", "id", "region"]);
  // 30 inserts and 30 updates.
  expect((rowsPerDay * (Date.now() - Date.parse(countedSince))) / 86_400_000).toBeGreaterThanOrEqual(89);
  expect(indexes).toContain('CREATE INDEX CONCURRENTLY ON public.regions ("code");');
});

test("it runs on a standby, and says that growth is unknown there", async () => {
  const primary = await startTestCluster();
  onTestFinished(primary.remove);
  const database = await withTotals({ installed: false, server: primary.url() });
  const standby = await standbyOf(primary, database);
  expect(await assess(standby.db)).toMatchObject({
    isStandby: true,
    views: [{ name: "public.totals", fast: true }],
    tables: [{ table: "public.orders", bytesPerDay: null }],
  });
});

test("the list does not wait for a view that a REFRESH has locked, and marks an adopted one", async () => {
  const { db, run, session } = await withTotals();
  await run(JOINED);
  await adoptView(db, "named");
  await alterView(db, "named", { targetLag: "5s" });
  await session()("BEGIN; REFRESH MATERIALIZED VIEW lucky");
  expect((await listNativeViews(db, {})).rows).toMatchObject([
    { name: "public.lucky", fast: null, reason: expect.stringContaining("locked"), viewId: null },
    { name: "public.named", isAdopted: true, viewId: expect.any(Number), schedule: { targetSeconds: 5 } },
    { name: "public.totals", fast: true, blocksReadersBecause: null },
  ]);
});
