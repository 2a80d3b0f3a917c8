import { expect, test } from "vitest";
import { postgresProgram, psql, secondCluster } from "../../testing/programs";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../../testing/shop";
import { differenceQuery } from "../../testing/views";

const refreshAndCompare = (url) =>
  psql(
    url,
    `SELECT method, reason FROM tidemark.refresh('sales'); ${differenceQuery("sales", "TABLE expected")}`,
  );

/** A restore closes the gap that a dropped column left, which renumbers the others. */
const WITH_GAP = SHOP.replace("orders (id int,", "orders (gap int, id int,").replace(
  "INSERT INTO customers",
  "ALTER TABLE orders DROP gap; INSERT INTO customers",
);

test("a dump with changes pending, restored to a new cluster, takes writes and rebuilds once", async () => {
  const { run, url } = await shop({}, WITH_GAP);
  await run(NEW_ORDER);
  const restored = (await secondCluster()).url("dba", "shop");
  await psql(restored, await postgresProgram("pg_dump", [url]));

  await psql(restored, everyKindOfWrite());
  expect(await psql(restored, "SELECT count(*) FROM sales")).toBe("3");
  expect(await refreshAndCompare(restored)).toMatch(/^complete\|the database was restored[^\n]*$/);
  await psql(restored, `${everyKindOfWrite()}; SELECT tidemark.maintain()`);
  expect(await refreshAndCompare(restored)).toBe("fast|");
});

test("after a schema-only restore, writes work at once", async () => {
  const { url } = await shop();
  const restored = (await secondCluster()).url("dba", "shop");
  await psql(restored, await postgresProgram("pg_dump", ["--schema-only", url]));
  expect(await psql(restored, `${everyKindOfWrite()}; SELECT count(*) FROM orders`)).toBe("2");
});
