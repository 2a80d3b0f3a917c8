import { expect, test } from "vitest";
import { realTimeShop } from "../../testing/real-time";
import { everyKindOfWrite, NEW_ORDER, SALES, SHOP, shop } from "../../testing/shop";
import { createView } from "../../views/create";

const PARTITIONED = SHOP.replace(
  "discount int, note text);",
  `discount int, note text) PARTITION BY RANGE (id);
   CREATE TABLE early PARTITION OF orders FOR VALUES FROM (0) TO (20);
   CREATE TABLE late (note text, discount int, total int, customer_id int, id int);
   ALTER TABLE orders ATTACH PARTITION late FOR VALUES FROM (20) TO (1000);`,
);

test("writes through a parent, to a leaf and across partitions are logged", async () => {
  const { run, check } = await shop({}, PARTITIONED);
  await run(`${everyKindOfWrite()}; UPDATE late SET total = discount; DELETE FROM early WHERE id < 4`);
  await check();
  await run(`ALTER TABLE orders RENAME total TO amount; UPDATE late SET amount = 9; ${everyKindOfWrite()}`);
  await check();
});

test.each([
  "CREATE TABLE more AS SELECT 1000 AS id, 1 AS customer_id, 2 AS total, 3 AS discount, '' AS note; ALTER TABLE orders ATTACH PARTITION more DEFAULT",
  "ALTER TABLE orders DETACH PARTITION early",
  "ALTER TABLE orders DETACH PARTITION early; DELETE FROM early; ALTER TABLE orders ATTACH PARTITION early FOR VALUES FROM (0) TO (20)",
  "DROP TABLE early",
  "TRUNCATE early",
])("a view notices %s", async (change) => {
  const { run, check } = await shop({}, PARTITIONED);
  await run(change);
  expect(await check("force")).toMatchObject({ method: "complete" });
  await run(NEW_ORDER);
  await check();
});

test.each(["DROP TABLE late", "ALTER TABLE parts DETACH PARTITION late"])(
  "a partition that is added, written to and gone again between two refreshes is noticed: %s",
  async (removal) => {
    const { run, check } = await shop(
      { query: "SELECT count(*), sum(n) FROM parts" },
      "CREATE TABLE parts (n int) PARTITION BY LIST (n); CREATE TABLE early PARTITION OF parts FOR VALUES IN (1)",
    );
    for (const change of ["SELECT", "ALTER TABLE parts RENAME n TO m"]) {
      await run("DROP TABLE IF EXISTS late; CREATE TABLE late PARTITION OF parts FOR VALUES IN (2)");
      await run(`${change}; INSERT INTO parts VALUES (1), (2)`);
      await run(removal);
      expect(await check("force")).toMatchObject({
        method: "complete",
        reason: expect.stringContaining("a partition of"),
      });
      await run("INSERT INTO parts VALUES (1)");
      await check();
    }
  },
);

test.each([
  ["truncates a partition", PARTITIONED, "TRUNCATE late"],
  [
    "loads with a trigger disabled",
    SHOP,
    `ALTER TABLE orders DISABLE TRIGGER tidemark_2_insert; ${NEW_ORDER}; ALTER TABLE orders ENABLE TRIGGER tidemark_2_insert`,
  ],
])("a view notices a transaction that %s both before and after refreshing it", async (_, schema, change) => {
  const { run, check } = await shop({}, schema);
  await run(`BEGIN; ${change}; ${NEW_ORDER}`);
  await run("SELECT FROM tidemark.refresh('sales')");
  await run(`${change}; COMMIT`);
  await check("force");
  await run(NEW_ORDER);
  await check();
});

const NEXT_RANGE = "FOR VALUES FROM (1000) TO (2000)";
const ADD_NEXT = `CREATE TABLE next PARTITION OF orders ${NEXT_RANGE}`;
const ATTACH_NEXT = `ALTER TABLE orders ATTACH PARTITION next ${NEXT_RANGE}`;
const LIKE_ORDERS = "CREATE TABLE next (LIKE late)";
const NEXT_ORDER = "INSERT INTO next (id, customer_id, total) VALUES (1001, 3, 5)";

test.each([
  ["commit-scn", ADD_NEXT],
  ["timestamp", ADD_NEXT],
  ["commit-scn", `${LIKE_ORDERS}; ${ATTACH_NEXT}`],
  ["commit-scn", `${ADD_NEXT} PARTITION BY LIST (total); CREATE TABLE beneath PARTITION OF next DEFAULT`],
])("a partition that comes empty costs no complete refresh: %s, %s", async (log, addition) => {
  const { run, value, check, read } = await realTimeShop({ log }, PARTITIONED);
  const state = () => value("SELECT state FROM tidemark.views");
  await run(addition);
  expect([await state(), await read()]).toEqual(["fresh", "stored"]);
  await run(`${NEXT_ORDER}; UPDATE orders SET id = id + 1000 WHERE id < 9; DELETE FROM next WHERE id = 1002`);
  expect([await state(), await read()]).toEqual(["stale", "delta"]);
  await check();
  await run("DELETE FROM orders WHERE id > 1003");
  await check();
  await run("TRUNCATE next");
  expect(await check("force")).toMatchObject({ method: "complete" });
});

test.each([
  `${LIKE_ORDERS}; ${NEXT_ORDER}; ${ATTACH_NEXT}; ${NEXT_ORDER}`,
  `${LIKE_ORDERS}; ${NEXT_ORDER}; ${ATTACH_NEXT}; DELETE FROM next`,
  `${ADD_NEXT}; ${NEXT_ORDER}; TRUNCATE next`,
  `${ADD_NEXT}; ${NEXT_ORDER}; ALTER TABLE orders DETACH PARTITION next; UPDATE next SET total = 6; ${ATTACH_NEXT}`,
  `${LIKE_ORDERS}; ${NEXT_ORDER}; ${ATTACH_NEXT}; ALTER TABLE next ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY`,
])("a new partition whose rows the log does not tell is noticed: %s", async (change) => {
  const { run, check, read } = await realTimeShop({}, PARTITIONED);
  await run(change);
  expect(await read()).toMatch(/^query: .*partition/);
  expect(await check("force")).toMatchObject({ method: "complete" });
});

test("a new partition is noticed if its rows differ from the log's only in an XML declaration", async () => {
  const { run, check } = await shop(
    { query: "SELECT body::text FROM documents" },
    "CREATE TABLE documents (n int, body xml) PARTITION BY LIST (n)",
  );
  await run("CREATE TABLE late PARTITION OF documents DEFAULT; INSERT INTO late VALUES (1, '<a/>')");
  await run(`ALTER TABLE documents DETACH PARTITION late; UPDATE late SET body = '<?xml version="1.0"?><a/>';
             ALTER TABLE documents ATTACH PARTITION late DEFAULT`);
  expect(await check("force")).toMatchObject({ method: "complete" });
});

test("a partition is not trusted by the transaction that made it, which can empty it without a trace", async () => {
  const { run, check } = await shop({}, PARTITIONED);
  await run(`BEGIN; ${ADD_NEXT}; ${NEXT_ORDER}`);
  await run("SELECT FROM tidemark.refresh('sales')");
  await run("TRUNCATE next; COMMIT");
  await check("force");
});

test("no view is called fresh after a full partition is attached, whatever its neighbours have pending", async () => {
  const { db, run } = await shop({}, PARTITIONED);
  await createView(db, { name: "twin", query: SALES });
  await run(NEW_ORDER);
  await run("SELECT tidemark.refresh('twin')");
  await run(`${LIKE_ORDERS}; ${NEXT_ORDER}; ${ATTACH_NEXT}`);
  expect(await run("SELECT state FROM tidemark.view_backlogs() ORDER BY view_id")).toEqual([
    { state: "stale" },
    { state: "needs complete refresh" },
  ]);
});

test.each(["READ COMMITTED", "REPEATABLE READ"])(
  "an empty partition may come while a transaction is open at %s",
  async (level) => {
    const { run, session, check, read } = await realTimeShop({}, PARTITIONED);
    await run(`BEGIN ISOLATION LEVEL ${level}; ${NEW_ORDER}`);
    await session()(`${LIKE_ORDERS}; ${ATTACH_NEXT}`);
    expect(await read()).toBe("delta");
    await run("SELECT FROM tidemark.refresh('sales', 'fast'); COMMIT");
    await run(NEXT_ORDER);
    await check();
  },
);

test("rows that a refresh saw in a table which was then emptied and attached do not stay", async () => {
  const { run, session, check } = await shop(
    { query: "SELECT c.id, c.region, o.total FROM customers c JOIN orders o ON o.customer_id = c.id" },
    `${PARTITIONED}; ${LIKE_ORDERS}; ${NEXT_ORDER}; DELETE FROM customers WHERE id = 3`,
  );
  const app = session();
  await run("INSERT INTO customers VALUES (3)");
  // The refresh has checked the partitions when it comes to wait for this log.
  await app("BEGIN; LOCK tidemark.log_1 IN ACCESS EXCLUSIVE MODE");
  const refreshing = run("SELECT FROM tidemark.refresh('sales')");
  await expect
    .poll(() =>
      app("SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"),
    )
    .toHaveLength(1);
  await app(`DELETE FROM next; ${ATTACH_NEXT}; COMMIT`);
  await refreshing;
  await check("force");
});
