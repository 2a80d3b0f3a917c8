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
    missing: ["(3,r0)"],
    extra: ["(3,wrong)"],
  });
  await check("complete");
});
