import { describe, expect, test } from "vitest";
import { testDatabase } from "../../testing/database";
import { createView } from "../../views/create";
import { explainView } from "../../views/explain";
import { FEW_CUSTOMERS, growth, growthAfterChanges, IS_LONG, openShop } from "./growth";
import { KEYED_QUERIES, UNKEYED_QUERIES } from "./operators";
import { rowsReadBy } from "./rows-read";

/** One query for each way of finding rows. The long mode tries every query in every setting. */
const SAMPLE = [
  "a join of three tables",
  "a full join",
  "groups by day",
  "groups of groups",
  "NOT EXISTS",
  "LATERAL with LIMIT",
  "a rolling window",
];
const sample = IS_LONG ? Object.keys(KEYED_QUERIES) : SAMPLE;

const expectNone = (grown) => expect(grown, grown.join("; ")).toEqual([]);

async function explainedCosts(v, setting = {}) {
  const { db } = await openShop(FEW_CUSTOMERS, { v }, setting);
  return (await explainView(db, "v")).operators.map(({ cost }) => cost).join("; ");
}

describe("a ten-row refresh reads no more of tenfold tables", () => {
  test.each(Object.entries(KEYED_QUERIES))("with %s", async (_, v) => {
    expectNone(await growthAfterChanges({ v }));
  });

  describe.each([
    ["without statistics", { statistics: "absent" }, sample],
    ["under stale statistics", { statistics: "stale" }, [...new Set([...sample, "a NULL group"])]],
    ["when they are partitioned", { isPartitioned: true }, sample],
    [
      "when they are partitioned and have no statistics",
      { isPartitioned: true, statistics: "absent" },
      SAMPLE,
    ],
  ])("%s", (_, setting, names) => {
    test.each(names)("and %s", async (name) => {
      expectNone(await growthAfterChanges({ v: KEYED_QUERIES[name] }, setting));
    });
  });

  test("through views on views", async () => {
    const views = {
      spend: "SELECT customer_id, sum(total) AS spent FROM orders GROUP BY 1",
      members: "SELECT c.team, c.name, s.spent FROM customers c LEFT JOIN spend s ON s.customer_id = c.id",
      v: "SELECT team, max(spent), string_agg(name, ',' ORDER BY name) FROM members GROUP BY 1",
    };
    expectNone(await growthAfterChanges(views));
  });

  test("beside a native materialized view that has not been refreshed", async () => {
    const setup =
      "CREATE MATERIALIZED VIEW spend AS SELECT customer_id, sum(total) AS spent FROM orders GROUP BY 1";
    const v = "SELECT c.name, s.spent FROM customers c JOIN spend s ON s.customer_id = c.id";
    expectNone(await growthAfterChanges({ v }, { setup }));
  });
});

test.each([
  "placed > now() - interval '1 day'",
  "placed + interval '1 day' > now()",
  "now() - placed < interval '1 day'",
  "placed BETWEEN now() - interval '1 day' AND now() + interval '10 years'",
])("time alone costs only the rows that cross the boundary of %s", async (condition) => {
  const v = `SELECT o.id, c.name FROM orders o JOIN customers c ON c.id = o.customer_id WHERE ${condition}`;
  const grown = await growth(async (customers) => {
    const { run, refresh } = await openShop(customers, { v });
    const leaving = "id BETWEEN 10 AND 19";
    await run("BEGIN");
    await run(
      `UPDATE orders SET placed = now() - interval '1 day' + interval '1 microsecond' WHERE ${leaving}`,
    );
    await refresh();
    await run("COMMIT");
    expect(await run(`SELECT FROM v WHERE ${leaving}`)).toHaveLength(10);
    const reads = await rowsReadBy(run, refresh);
    expect(await run(`SELECT FROM v WHERE ${leaving}`)).toHaveLength(0);
    return { "the clock": reads };
  });
  expectNone(grown);
});

test.each(Object.entries(UNKEYED_QUERIES))(
  "%s scans no base table, and explain owns up to the rest",
  async (_, v) => {
    const grown = await growthAfterChanges({ v });
    expectNone(grown.filter((read) => !read.startsWith("tidemark.")));
    if (grown.length > 0) expect(await explainedCosts(v)).toContain("a pass over stored rows");
  },
);

test.each([
  "NOT EXISTS (SELECT FROM readings b WHERE b.sensor = a.sensor AND b.id > a.id)",
  "EXISTS (SELECT FROM readings b WHERE b.sensor = a.sensor AND b.id <> a.id)",
  "EXISTS (SELECT FROM readings b WHERE b.sensor = a.sensor)",
])("a change to a large group does not read it once for each of its rows under %s", async (condition) => {
  const group = 1000;
  const { db, run } = await testDatabase();
  await run(`CREATE TABLE readings AS SELECT n AS id, n % 20 AS sensor FROM generate_series(1, ${20 * group}) n;
             CREATE INDEX ON readings (sensor, id); ANALYZE readings`);
  await createView(db, { name: "v", query: `SELECT id FROM readings a WHERE ${condition}`, refresh: "fast" });
  // A hash join would read each row once, however often it then compared it.
  await run("INSERT INTO readings VALUES (999999, 1); SET enable_hashjoin = off");
  const reads = await rowsReadBy(run, () => run("SELECT tidemark.refresh('v')"));
  expect(reads.readings).toBeLessThan(50 * group);
});

test("without the advised index a join scans, as explain says", async () => {
  const v = KEYED_QUERIES["an inner join"];
  const setting = { takesAdvice: false };
  expect(await growthAfterChanges({ v }, setting)).toContainEqual(
    expect.stringMatching(/^orders: .* to customers$/),
  );
  expect(await explainedCosts(v, setting)).toContain(
    "a scan of public.orders, for want of an index on customer_id",
  );
  expect(await explainedCosts(v)).not.toContain("a scan");
});
