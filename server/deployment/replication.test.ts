import { afterAll, beforeAll, expect, test } from "vitest";
import { PATIENTLY } from "../cli/testing/cli";
import { runPurge } from "../logs/purge/run";
import { startPurge } from "../logs/purge/start";
import { runRoundsOnce } from "../maintenance/rounds/run-once";
import { startTestCluster, type TestCluster } from "../testing/cluster";
import { testDatabase } from "../testing/database";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../testing/shop";
import { createView } from "../views/create";
import { dropView } from "../views/drop";

let publisher: TestCluster;
beforeAll(async () => {
  publisher = await startTestCluster({ wal_level: "logical" });
});
afterAll(() => publisher.remove());

const EMPTY = SHOP.replace(/INSERT[^;]*;?/g, "");
const PARTITIONED = `${EMPTY.replace("discount int, note text)", "$& PARTITION BY HASH (customer_id)")}
  CREATE TABLE odd PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 1);
  CREATE TABLE even PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 0);
  ALTER TABLE odd REPLICA IDENTITY FULL; ALTER TABLE even REPLICA IDENTITY FULL;`;
const IDENTITY = "ALTER TABLE orders REPLICA IDENTITY FULL";
const ROWS =
  "SELECT string_agg(o::text, ' ' ORDER BY o::text), (SELECT count(*) FROM customers) FROM orders o";

test.each([
  ["a plain table", EMPTY],
  ["a partitioned table", PARTITIONED],
])("a view over %s of a subscriber follows its first copy and every later change", async (_, schema) => {
  const source = await shop(
    {},
    `${SHOP}; ${IDENTITY}; CREATE PUBLICATION shop FOR TABLE orders, customers`,
    publisher.url(),
  );
  const { run, session, check } = await shop({}, `${schema} ${IDENTITY}`);
  const admin = session("postgres");
  const caughtUp = async () => expect.poll(() => run(ROWS), PATIENTLY).toEqual(await source.run(ROWS));
  await admin(
    `CREATE SUBSCRIPTION ${source.name} CONNECTION '${source.urlFor("postgres")}' PUBLICATION shop`,
  );
  try {
    await caughtUp();
    expect(await check()).toMatchObject({ log_rows: 52 });
    await source.run(everyKindOfWrite());
    await caughtUp();
    expect(await check()).toMatchObject({ log_rows: 7 });
    await source.run(`TRUNCATE orders; ${NEW_ORDER}`);
    await caughtUp();
    expect(await check("force")).toMatchObject({ method: "complete" });
    await source.check("force");
  } finally {
    await admin(`DROP SUBSCRIPTION ${source.name}`);
  }
});

test("under a publication of all tables nothing fails for want of a replica identity, and no table is added", async () => {
  const { db, run, value, session, check } = await shop({}, `${SHOP}; ${IDENTITY}`);
  await session("postgres")("CREATE PUBLICATION everything FOR ALL TABLES");
  const tables = "SELECT count(*) FROM pg_publication_tables";
  const before = await value(tables);
  for (const method of ["fast", "complete", "fast"]) {
    await run(everyKindOfWrite());
    await check(method);
    expect((await runPurge(db, await startPurge(db, "orders"))).purgedRows).toBeGreaterThan(0);
  }
  await runRoundsOnce(db);
  expect(await value(tables)).toBe(before);

  const view = { name: "notes", query: "SELECT note FROM orders" };
  await expect(createView(db, view)).rejects.toMatchObject({ code: "all_tables_published" });
  await createView(db, { ...view, allowPublication: true });
  expect(
    await run(`SELECT relname FROM pg_class c WHERE relnamespace = 'tidemark'::regnamespace AND relkind = 'r'
               AND relreplident <> 'f' AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)`),
  ).toEqual([]);
  await dropView(db, "notes");
});

test("a session in the replica role is told why it cannot refresh, and its writes are logged", async () => {
  const { session, check } = await shop();
  const loader = session("postgres");
  await loader(`SET session_replication_role = replica; ${NEW_ORDER}`);
  await expect(loader("SELECT tidemark.refresh('sales')")).rejects.toThrow("session_replication_role");
  expect(await check()).toMatchObject({ log_rows: 1 });
});

test("a view that reads a foreign table, or a partition that became one, is refreshed completely", async () => {
  const remote = await testDatabase({ installed: false });
  await remote.run(SHOP);
  const { db, run, session, check } = await shop(
    {},
    `${PARTITIONED} INSERT INTO customers VALUES (3, 'north')`,
  );
  const { hostname, port, password } = new URL(remote.url);
  await session("postgres")(`CREATE EXTENSION postgres_fdw;
    CREATE SERVER remote FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '${hostname}', port '${port}', dbname '${remote.name}');
    CREATE USER MAPPING FOR dba SERVER remote OPTIONS (user 'dba', password '${password}'); GRANT USAGE ON FOREIGN SERVER remote TO dba`);
  await run(`DROP TABLE odd; CREATE FOREIGN TABLE odd PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 1)
             SERVER remote OPTIONS (table_name 'orders')`);
  for (const _ of [1, 2]) {
    await remote.run(NEW_ORDER);
    expect(await check("force")).toMatchObject({ reason: expect.stringContaining("foreign") });
  }
  await expect(createView(db, { name: "v", query: "TABLE odd", refresh: "fast" })).rejects.toThrow(
    "foreign table",
  );
});
