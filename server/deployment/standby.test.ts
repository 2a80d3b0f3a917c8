import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestCluster, type TestCluster } from "../testing/cluster";
import { everyKindOfWrite, NEW_ORDER, SHOP, shop } from "../testing/shop";
import { standbyOf } from "../testing/standby";
import { expectEqualsQuery, refreshAndCompare } from "../testing/views";

let primary: TestCluster;
beforeAll(async () => {
  primary = await startTestCluster();
});
afterAll(() => primary.remove());

test("a standby serves a view, and once promoted goes on fast from the changes that were pending", async () => {
  const database = await shop({}, SHOP, primary.url());
  const standby = await standbyOf(primary, database);
  await database.run(NEW_ORDER);
  await database.check();
  await standby.catchUp();
  await expectEqualsQuery(standby.run, "sales", "TABLE expected");

  await database.run(everyKindOfWrite());
  await database.session()(`BEGIN; ${NEW_ORDER}`);
  await standby.catchUp();
  await standby.promote();
  await standby.run(NEW_ORDER);
  expect(await refreshAndCompare(standby.run, "sales", "TABLE expected")).toMatchObject({ log_rows: 8 });
});
