import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { adoptView } from "../adopt/adopt";
import { ejectView } from "../eject";
import { WAITING_FOR_LOCK, withTotals } from "../testing/estate";

const TRAFFIC = [
  "SELECT FROM above; UPDATE orders SET amount = amount + 1 WHERE id = 4; TABLE above",
  "UPDATE orders SET amount = amount + 1 WHERE id = 5; TABLE above",
  "REFRESH MATERIALIZED VIEW CONCURRENTLY totals; TABLE above",
];

test("transactions that use the view and its table in either order neither fail nor keep a swap out", async () => {
  const { db, run, session } = await withTotals();
  await run("CREATE VIEW above AS TABLE totals");
  let isSwapping = true;
  const swaps = adoptView(db, "totals")
    .then(() => ejectView(db, "totals"))
    .finally(() => {
      isSwapping = false;
    });
  const traffic = TRAFFIC.map(async (transaction) => {
    const application = session();
    for (; isSwapping; await setTimeout(50)) expect(await application(transaction)).toHaveLength(3);
  });
  await Promise.all([swaps, ...traffic]);
});

test("a swap does not wait for a writer that is queued behind it, whom a deadlock check might abort", async () => {
  const { value, session } = await withTotals();
  const swapper = session();
  await swapper("BEGIN; ALTER TABLE totals SET SCHEMA public");
  const writing = session()("UPDATE orders SET amount = 0; TABLE totals");
  await expect.poll(() => value(WAITING_FOR_LOCK), { timeout: 30_000 }).toBeDefined();
  await expect(swapper("SELECT tidemark.lock_table('orders', 'SHARE ROW EXCLUSIVE')")).rejects.toMatchObject({
    code: "55P03",
    message: expect.stringContaining("waits for this one"),
  });
  expect(await writing).toHaveLength(3);
});
