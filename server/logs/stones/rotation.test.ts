import { expect, test } from "vitest";
import { insertOrders, type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { purgeStep, rotateStones } from "../purge/step";
import { analyseLog } from "../watermark/analyse";

const states = async (t: LoggedOrders): Promise<string[]> =>
  (await analyseLog(t.db, "orders")).stones.map((stone) => stone.state);

/** Ten stones, each full at one page. */
async function withTinyStones(): Promise<LoggedOrders> {
  const t = await loggedOrders();
  await t.run("UPDATE tidemark.settings SET log_size_target = 81920");
  return t;
}

test.each([
  ["1MB", 10],
  ["256MB", 16],
  ["100GB", 100],
])("a size target of %s is cut into %i stones", async (target, stones) => {
  const t = await loggedOrders([]);
  expect(await t.value(`SELECT max_stones FROM tidemark.stone_limits(pg_size_bytes('${target}'))`)).toBe(
    stones,
  );
});

test("a full stone is sealed, writers move on, and a spare is added ahead of need", async () => {
  const t = await withTinyStones();
  await t.insert(5);
  await purgeStep(t.db, 1);
  await t.insert(2);

  expect(await states(t)).toEqual(["sealed", "open", "spare"]);
  expect(await t.value("SELECT count(*) FROM tidemark.log_1_stone_1")).toBe(2);
});

test("a stone that is not full is sealed once it is old, unless it is empty", async () => {
  const t = await loggedOrders();
  const age = "UPDATE tidemark.stones SET opened_at = now() - interval '1 hour'";
  await t.insert(5);
  expect(await rotateStones(t.db, 1, false)).toBe("idle");
  await t.run(age);
  expect(await rotateStones(t.db, 1, false)).toBe("rotated");
  await t.refresh("totals");
  await purgeStep(t.db, 1);
  await t.run(age);
  expect(await rotateStones(t.db, 1, false)).toBe("idle");
});

test("stones are recycled while readers keep up", async () => {
  const t = await withTinyStones();
  for (let round = 0; round < 12; round++) {
    await t.insert(200);
    await t.refresh("totals");
    expect(await purgeStep(t.db, 1)).toMatchObject({ rows: 200 });
  }
  expect(await t.log()).toMatchObject({ stones: 3, row_count: 0 });
  expect(await t.isRight("totals")).toBe(true);
});

test("behind a slow reader a log stops at its number of stones, and the open one grows", async () => {
  const t = await withTinyStones();
  for (let round = 0; round < 12; round++) {
    await t.insert(5);
    await purgeStep(t.db, 1);
  }
  expect(await t.log()).toMatchObject({ stones: 10, row_count: 60 });

  await t.refresh("totals");
  expect(await t.isRight("totals")).toBe(true);
  expect(await t.purgeByHand()).toMatchObject({ purgedRows: 60 });
  expect(await t.value("SELECT tidemark.log_bytes(1, true)")).toBe(0);
});

test("no stone is added under a FOR ALL TABLES publication, and purging goes on", async () => {
  const t = await withTinyStones();
  await t.session("postgres")("CREATE PUBLICATION everything FOR ALL TABLES");
  for (let round = 0; round < 3; round++) {
    await t.insert(5);
    await purgeStep(t.db, 1);
  }
  await t.refresh("totals");
  expect(await purgeStep(t.db, 1)).toMatchObject({ rows: 15 });
  expect(await t.log()).toMatchObject({ stones: 2 });
});

test("a stone's bound is above a writer that began after the sealing transaction", async () => {
  const t = await withTinyStones();
  const [sealer, writer] = [t.session(), t.session()];
  await sealer("BEGIN; SELECT pg_current_xact_id()");
  await writer(`BEGIN; ${insertOrders(1)}`);
  await sealer("SELECT tidemark.rotate_stones(1, false); COMMIT");

  const bounded = "SELECT sealed_below > pg_current_xact_id() AS is FROM tidemark.stones WHERE number = 0";
  expect(await writer(bounded)).toEqual([{ is: true }]);
});

test("after a rotation is rolled back writers stay on the new stone, and the old one is sealed later", async () => {
  const t = await loggedOrders();
  await t.insert(5);
  await t.refresh("totals");
  await t.run("BEGIN; SELECT tidemark.rotate_stones(1, true); ROLLBACK");
  await t.insert(2);
  expect(await states(t)).toEqual(["closing", "open"]);

  await rotateStones(t.db, 1, false);
  expect(await states(t)).toEqual(["sealed", "open", "spare"]);
  await t.refresh("totals");
  expect(await t.isRight("totals")).toBe(true);
});

test.each(["setval(s, nextval(s) + 1000000)", "setval(s, 50)"])(
  "no write fails or is lost when a script runs %s on the log's sequence",
  async (change) => {
    const t = await withTinyStones();
    await t.insert(5);
    await rotateStones(t.db, 1, false);
    await t.refresh("totals");
    await t.run(`SELECT ${change} FROM CAST('tidemark.log_1_open' AS regclass) AS s`);
    for (const rows of [7, 2]) {
      await t.insert(2);
      expect(await t.refresh("totals")).toBe("fast");
      expect(await t.isRight("totals")).toBe(true);
      expect(await t.purgeByHand()).toMatchObject({ purgedRows: rows });
    }
  },
);

test("writers are never sent to a stone that a rollback would take away", async () => {
  const t = await withTinyStones();
  const sealer = t.session();
  await sealer("BEGIN");
  for (let round = 0; round < 3; round++) {
    await t.insert(5);
    await sealer("SELECT tidemark.rotate_stones(1, false)");
  }
  await sealer("ROLLBACK");
  await t.insert(5);

  expect(await states(t)).toEqual(["closing", "open"]);
  expect(await t.logRows()).toBe(20);
});

test.each(["READ COMMITTED", "REPEATABLE READ"])(
  "a %s transaction goes on writing when a stone is attached and opened under it",
  async (level) => {
    const t = await withTinyStones();
    const writer = t.session();
    await writer(`BEGIN ISOLATION LEVEL ${level}`);
    for (let round = 0; round < 8; round++) {
      await writer(insertOrders(1));
      expect(await rotateStones(t.db, 1, false)).toBe("rotated");
    }
    await writer("COMMIT");

    expect(await t.value("SELECT count(DISTINCT stone) FROM tidemark.log_1 WHERE weight = 1")).toBe(8);
    expect(await t.refresh("totals")).toBe("fast");
    expect(await t.isRight("totals")).toBe(true);
  },
);

test("a writer in the middle of one statement follows a stone attached and opened since it began", async () => {
  const t = await withTinyStones();
  const writer = t.session();
  await t.run("SELECT pg_advisory_lock(1)");
  await t.insert(1);
  const writing = writer(`DO $$ BEGIN
    FOR n IN 1..10 LOOP ${insertOrders(1)}; END LOOP;
    INSERT INTO orders SELECT 1 FROM pg_advisory_lock(1);
  END $$`);
  await expect
    .poll(() => t.value("SELECT count(*) FROM pg_locks WHERE NOT granted AND objid = 1"))
    .not.toBe(0);
  await rotateStones(t.db, 1, false);
  await t.insert(1);
  await rotateStones(t.db, 1, false);
  await t.run("SELECT pg_advisory_unlock(1)");
  await writing;

  expect(await t.value("SELECT count(*) FROM tidemark.log_1_stone_2 WHERE weight = 1")).toBe(1);
});
