import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { runPurge } from "../../logs/purge/run";
import { startPurge } from "../../logs/purge/start";
import { Dice } from "../../testing/dice";
import { psql } from "../../testing/programs";
import { SALES, shop } from "../../testing/shop";
import { differenceQuery, expectEqualsQuery, refreshAndCompare } from "../../testing/views";
import { createView } from "../create";

const OTHER_VIEWS = {
  pairs: "SELECT c.region, o.total FROM customers c JOIN orders o ON o.customer_id = c.id",
  extremes: "SELECT customer_id, min(total), max(total), avg(discount) FROM orders GROUP BY 1",
  idle: "SELECT DISTINCT region FROM customers c WHERE NOT EXISTS (SELECT FROM orders WHERE customer_id = c.id)",
};
const WRITERS = 4;

/** Each writer has rows of its own, so any error that it meets is Tidemark's doing. */
function someWrite(dice, writer) {
  const own = () => dice.between(0, 12) * WRITERS + writer;
  const customer = dice.between(0, 3) * WRITERS + writer;
  return dice.pick([
    `INSERT INTO orders VALUES (${own()}, ${dice.between(0, 15)}, ${dice.between(1, 99)}, ${dice.between(0, 9)})`,
    `INSERT INTO orders VALUES (${own()}, ${dice.between(0, 15)}, 1, 2), (${own()}, NULL, NULL, 3)`,
    `UPDATE orders SET total = total + 1, customer_id = ${dice.between(0, 15)} WHERE id = ${own()}`,
    `DELETE FROM orders WHERE id = ${own()}`,
    `INSERT INTO customers VALUES (${customer}, 'r${dice.between(0, 3)}') ON CONFLICT (id) DO UPDATE SET region = excluded.region`,
    `DELETE FROM customers WHERE id = ${customer}`,
  ]);
}

async function write(session, dice, writer, isOver) {
  while (!isOver()) {
    await session(`BEGIN ISOLATION LEVEL ${dice.pick(["READ COMMITTED", "REPEATABLE READ"])}`);
    for (const statement of dice.times(1, 3, () => someWrite(dice, writer))) {
      await session(dice.chance(15) ? `SAVEPOINT s; ${statement}; ROLLBACK TO s` : statement);
    }
    await sleep(dice.chance(20) ? dice.between(50, 200) : dice.between(0, 8));
    await session(dice.chance(20) ? "ROLLBACK" : "COMMIT");
  }
}

/** Runs `work` while writers write, and fails if any of them does. */
async function underWrites(session, seed, work) {
  let isOver = false;
  const writers = Array.from({ length: WRITERS }, (_, writer) =>
    write(session(), new Dice(seed * 100 + writer), writer, () => isOver),
  );
  await Promise.all([...writers, work(() => isOver).finally(() => (isOver = true))]);
}

test.each([1, 2, 3])(
  "writers, refreshes and purges interleave and no view is wrong, seed %i",
  async (seed) => {
    const { db, run, session, value } = await shop();
    await run("UPDATE tidemark.settings SET log_size_target = 1, purge_batch_rows = 20, purge_pause_ms = 0");
    for (const [name, query] of Object.entries(OTHER_VIEWS)) await createView(db, { name, query });
    const views = Object.entries({ sales: SALES, ...OTHER_VIEWS });

    const refresh = async (connection, dice) => {
      for (let round = 0; round < 40; round++) {
        const [name, query] = dice.pick(views);
        if (dice.chance(50)) {
          await connection(`SELECT tidemark.refresh('${name}', 'fast')`);
          continue;
        }
        // Only at this level can the query be run at the refresh's own snapshot.
        await connection("BEGIN ISOLATION LEVEL REPEATABLE READ");
        try {
          await connection(`SELECT tidemark.refresh('${name}', 'fast')`);
          await expectEqualsQuery(connection, name, query);
        } catch (error) {
          if (error.code !== "40001") throw error;
        }
        await connection(dice.chance(15) ? "ROLLBACK" : "COMMIT");
      }
    };
    let purgedRows = 0;
    const purge = async (dice, isOver) => {
      while (!isOver()) {
        const table = dice.pick(["orders", "customers"]);
        const removed = await dice.oneOf(
          [3, () => value(`SELECT tidemark.purge_log('${table}')`)],
          [3, () => value("SELECT tidemark.maintain()")],
          [1, async () => (await runPurge(db, await startPurge(db, table))).purgedRows],
        );
        purgedRows += removed;
        await sleep(dice.between(0, 30));
      }
    };

    let purging = Promise.resolve();
    await underWrites(session, seed, (isOver) => {
      purging = purge(new Dice(seed), isOver);
      return Promise.all([1, 2].map((refresher) => refresh(session(), new Dice(seed * 10 + refresher))));
    });
    await purging;
    for (const [name, query] of views) await refreshAndCompare(run, name, query);
    expect(purgedRows).toBeGreaterThan(0);
  },
);

test("psql alone refreshes fast under writes, after two columns swapped names", async () => {
  const { run, session, url, check } = await shop();
  await run(`ALTER TABLE orders RENAME total TO swapping; ALTER TABLE orders RENAME discount TO total;
             ALTER TABLE orders RENAME swapping TO discount`);
  await underWrites(session, 7, async () => {
    for (let round = 0; round < 10; round++) {
      const printed = await psql(
        url,
        `SELECT method FROM tidemark.refresh('sales');
         BEGIN ISOLATION LEVEL REPEATABLE READ;
         SELECT method FROM tidemark.refresh('sales');
         ${differenceQuery("sales", "TABLE expected")};
         COMMIT`,
      );
      expect(printed).toBe("fast\nfast");
    }
  });
  await check();
  expect(await run(differenceQuery("sales", SALES)), "the swap changes what the old text means").not.toEqual(
    [],
  );
});
