import { expect, test } from "vitest";
import { NEW_ORDER, shop } from "../testing/shop";
import { verifyView } from "./verify";

test("pending changes are no difference, and verifying leaves them pending", async () => {
  const { db, run, check } = await shop();
  await run(NEW_ORDER);
  expect(await verifyView(db, "sales")).toMatchObject({ equal: true });
  expect(await check()).toMatchObject({ log_rows: 1 });
});

test("a damaged view is shown row by row, and a complete refresh mends it", async () => {
  const { db, run, check } = await shop({ query: "SELECT id, region FROM customers" });
  await run("UPDATE tidemark.v1_result SET o2 = 'wrong' WHERE o1 = 3");
  expect(await verifyView(db, "sales")).toMatchObject({
    equal: false,
    outOfDateBecause: null,
    missing: ["(3,r0)"],
    extra: ["(3,wrong)"],
  });
  await check("complete");
});

test.each([
  ["TRUNCATE", {}, "TRUNCATE orders", /^public.orders was truncated/],
  [
    "a stop of capture",
    {},
    `SELECT tidemark.stop_capture('orders'); ${NEW_ORDER}; SELECT tidemark.resume_capture('orders')`,
    /capture/,
  ],
  ["a write beneath a COMPLETE view", { refresh: "complete" }, NEW_ORDER, /method is COMPLETE/],
])("after %s a view is out of date, with the reason", async (_, options, change, reason) => {
  const { db, run, check } = await shop(options);
  await run(change);
  expect(await verifyView(db, "sales")).toMatchObject({
    equal: false,
    outOfDateBecause: expect.stringMatching(reason),
  });
  await check("complete");
  expect(await verifyView(db, "sales")).toMatchObject({ equal: true, outOfDateBecause: null });
});

test("a real-time view that needs a complete refresh equals its query", async () => {
  const { db, run } = await shop({ realTime: true });
  await run("TRUNCATE orders");
  expect(await verifyView(db, "sales")).toMatchObject({ equal: true, outOfDateBecause: null });
});

test("floats may differ by their rounding, even where their ninth digit turns, but by no more", async () => {
  const { db, run } = await shop(
    { query: "SELECT sum(f) FROM t" },
    "CREATE TABLE t AS SELECT 12345678.95::float8 AS f",
  );
  for (const [error, equal] of [
    [1e-8, true],
    [-1e-8, true],
    [0.5, false],
  ]) {
    await run(`UPDATE tidemark.v1_result SET o1 = 12345678.95::float8 + ${error}`);
    expect(await verifyView(db, "sales"), `${error}`).toMatchObject({ equal });
  }
});
