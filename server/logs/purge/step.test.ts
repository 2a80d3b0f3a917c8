import { expect, test } from "vitest";
import { insertOrders, type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { purgeStep, rotateStones } from "./step";

const heapBytes = (t: LoggedOrders): Promise<unknown> => t.value("SELECT tidemark.log_bytes(1, true)");

async function consumed(rows: number): Promise<LoggedOrders> {
  const t = await loggedOrders();
  await t.insert(rows);
  await t.refresh("totals");
  return t;
}

/** Enough rows that the stone is worth waiting for. */
const LARGE = 20_000;
const LONG_AGO = "UPDATE tidemark.stones SET waiting_since = waiting_since - interval '1 minute'";

test("a step removes rows, writes the ledger and renews the statistics", async () => {
  const t = await consumed(5);
  await t.insert(2);
  expect(await t.purgeLog()).toBe(5);

  const log = await t.log();
  expect(log).toMatchObject({
    row_count: 2,
    last_purge_scn: log.purge_scn,
    last_purge_rows: 5,
    last_purge_date: expect.any(Date),
    last_purge_time: expect.any(Number),
    last_purge_trace_id: expect.any(String),
  });
  expect(await t.value("SELECT reltuples FROM pg_class WHERE oid = 'tidemark.log_1'::regclass")).toBe(2);
});

test("rows and ledger are rolled back together", async () => {
  const t = await consumed(5);
  await t.run("BEGIN; SELECT tidemark.purge_log('orders'); ROLLBACK");
  expect(await t.log()).toMatchObject({ row_count: 5, last_purge_scn: null });
});

test("when nothing is to go nothing is written, not even a lock", async () => {
  const t = await consumed(5);
  await t.purgeLog();
  await t.insert(2);
  const before = await t.log();

  await t.run("BEGIN; SELECT tidemark.purge_log('orders'), tidemark.maintain()");
  expect(await t.value("SELECT pg_current_xact_id_if_assigned()")).toBeNull();
  await t.run("COMMIT");
  expect(await purgeStep(t.db, 1)).toEqual({ status: "idle", rows: 0, more: false });
  expect(await t.log()).toEqual(before);
});

test("what a batch leaves over goes next, though the watermark has not moved", async () => {
  const t = await consumed(25);
  await t.run("UPDATE tidemark.settings SET purge_batch_rows = 10");

  expect(await purgeStep(t.db, 1)).toEqual({ status: "purged", rows: 10, more: true });
  expect(await purgeStep(t.db, 1)).toEqual({ status: "purged", rows: 10, more: true });
  expect(await purgeStep(t.db, 1)).toEqual({ status: "purged", rows: 5, more: false });
  expect(await t.log()).toMatchObject({ row_count: 0, last_purge_rows: 25 });
});

test("a consumed stone goes whole, whatever the batch size, and returns its space", async () => {
  const t = await consumed(LARGE);
  expect(await t.purgeLog()).toBe(LARGE);
  expect(await heapBytes(t)).toBe(0);
});

test("a stone goes whole even while an unrelated long transaction pins xmin", async () => {
  const t = await loggedOrders();
  await t.session()("BEGIN; SELECT pg_current_xact_id()");
  await t.insert(LARGE);
  await rotateStones(t.db, 1, true);
  await t.refresh("totals");

  expect(await purgeStep(t.db, 1)).toMatchObject({ rows: LARGE });
  expect(await heapBytes(t)).toBe(0);
});

test("a sealed stone with a pending row loses only its consumed rows", async () => {
  const t = await consumed(5);
  await t.insert(1);
  expect(await rotateStones(t.db, 1, true)).toBe("rotated");
  expect(await purgeStep(t.db, 1)).toMatchObject({ rows: 5 });
  expect(await t.value("SELECT count(*) FROM tidemark.log_1_stone_0")).toBe(1);
});

test("a stone is not truncated if a pending row shows under the lock", async () => {
  const t = await consumed(5);
  await t.insert(1);
  await rotateStones(t.db, 1, true);
  const mark = "tidemark.watermark(1, tidemark.observed_position())";
  expect(await t.value(`SELECT tidemark.truncate_stone(1, 0::smallint, ${mark})`)).toBe(false);
  expect(await t.logRows()).toBe(6);
});

test("a stone waits for an older snapshot, but not for ever", async () => {
  const t = await loggedOrders();
  await t.insert(LARGE);
  await t.session()("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM orders LIMIT 1");
  await t.refresh("totals");

  expect(await purgeStep(t.db, 1)).toEqual({ status: "busy", rows: 0, more: true });
  await t.run(LONG_AGO);
  expect(await purgeStep(t.db, 1)).toEqual({ status: "purged", rows: LARGE, more: false });
  expect(await heapBytes(t)).toBe(0);
});

test("purge_log deletes rather than waits, and so leaves an older snapshot its rows", async () => {
  const t = await loggedOrders();
  await t.insert(LARGE);
  const report = t.session();
  await report("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM orders LIMIT 1");
  await t.refresh("totals");

  expect([await t.purgeLog(), await t.purgeLog(), await t.purgeLog()]).toEqual([10_000, 10_000, 0]);
  expect(await report("SELECT count(*) FROM tidemark.log_1")).toEqual([{ count: LARGE }]);
});

test("a stone that stays locked is emptied by DELETE, and truncated once it is free", async () => {
  const t = await consumed(LARGE);
  const backup = t.session();
  await backup("BEGIN; LOCK tidemark.log_1_stone_0 IN ACCESS SHARE MODE");

  expect(await purgeStep(t.db, 1)).toMatchObject({ status: "busy" });
  await t.run(LONG_AGO);
  expect([await t.purgeLog(), await t.purgeLog(), await t.purgeLog()]).toEqual([10_000, 10_000, 0]);
  await backup("COMMIT");
  await purgeStep(t.db, 1);
  expect(await heapBytes(t)).toBe(0);
});

test("maintain takes more than one stone a call, and returns their space inside a transaction too", async () => {
  const t = await loggedOrders();
  await t.run("UPDATE tidemark.settings SET purge_batch_rows = 10");
  for (let stone = 0; stone < 2; stone++) {
    await t.insert(100);
    await t.run("UPDATE tidemark.settings SET log_size_target = 1");
    await rotateStones(t.db, 1, false);
  }
  await t.refresh("totals");
  // A transaction elsewhere in the cluster can keep a stone from being proven consumed, but not for long.
  await expect
    .poll(
      async () => {
        await t.refresh("totals");
        await t.run("BEGIN");
        await t.run("SELECT tidemark.maintain()");
        const bytes = await heapBytes(t);
        await t.run("ROLLBACK");
        return bytes;
      },
      { timeout: 50_000 },
    )
    .toBe(0);
});

test("a stone that waits for its readers is counted once, and the count follows what is deleted", async () => {
  const t = await consumed(5);
  const noted = () => t.value("SELECT row_count FROM tidemark.stones WHERE number = 0");
  const countedAs = (rows: number) =>
    expect.poll(() => t.run("SELECT tidemark.maintain()").then(noted), { timeout: 50_000 }).toBe(rows);
  const late = t.session();
  await t.run("INSERT INTO tidemark.log_policies (log_id, purge_when) VALUES (1, 'manual')");
  await late(`BEGIN; ${insertOrders(4)}`);
  await rotateStones(t.db, 1, true);
  await t.run("SELECT tidemark.maintain()");
  expect(await noted()).toBeNull();
  await late("COMMIT");
  await countedAs(9);

  expect(await t.purgeLog()).toBe(5);
  expect(await noted()).toBe(4);
  await t.run("DELETE FROM tidemark.log_1 WHERE c1 = 1");
  await countedAs(3);

  // A figure that no count would give shows that the stone is not read again.
  await t.run("UPDATE tidemark.stones SET row_count = 1000 WHERE number = 0");
  expect(await t.log()).toMatchObject({ row_count: 1001 });
  await t.run("SELECT tidemark.refresh('totals', 'complete')");
  expect(await t.purgeByHand()).toMatchObject({ purgedRows: 1001, isEstimate: false });
  expect(await noted()).toBeNull();
});

test("maintain purges every log", async () => {
  const t = await consumed(5);
  await t.run("CREATE TABLE refunds (amount integer)");
  await t.addView("refunded", { query: "SELECT sum(amount) FROM refunds" });
  await t.run("INSERT INTO refunds VALUES (1), (2)");
  await t.refresh("refunded");

  expect(await t.value("SELECT tidemark.maintain()")).toBe(7);
  expect(await t.value("SELECT max(row_count) FROM tidemark.logs")).toBe(0);
});

test.each(["purge_log('orders')", "maintain()"])("%s refuses an old snapshot", async (call) => {
  const t = await consumed(5);
  await expect(t.run(`BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT tidemark.${call}`)).rejects.toMatchObject(
    {
      code: "25000",
      hint: expect.stringContaining("READ COMMITTED"),
    },
  );
});

test("purging works where transactions are SERIALIZABLE by default", async () => {
  const t = await consumed(5);
  await t.db.$client.unsafe("SET default_transaction_isolation = serializable");
  await t.run(
    `ALTER DATABASE ${await t.value("SELECT current_database()")} SET default_transaction_isolation = serializable`,
  );
  expect(await t.purgeByHand()).toMatchObject({ status: "done", purgedRows: 5 });
});

test("only a role that was granted it may purge", async () => {
  const t = await consumed(5);
  const role = await t.createRole();
  const operator = t.session(role);
  await t.run(`GRANT USAGE ON SCHEMA tidemark TO ${role}`);
  await expect(operator("SELECT tidemark.purge_log('orders')")).rejects.toMatchObject({ code: "42501" });
  await t.run(`GRANT EXECUTE ON FUNCTION tidemark.purge_log TO ${role}`);
  expect(await operator("SELECT tidemark.purge_log('orders')")).toEqual([{ purge_log: 5 }]);
});

test("under steady writes the background removes rows by TRUNCATE alone, and the log stays level", async () => {
  const t = await loggedOrders();
  const sizes: number[] = [];
  const deleted = `SELECT sum(pg_stat_get_xact_tuples_deleted(tidemark.stone_table(1, number)::regclass))::integer
                   FROM tidemark.stones`;
  for (let round = 0; round < 6; round++) {
    await t.consume(LARGE);
    await t.insert(10);
    // A transaction in another test's database counts as a possible late writer.
    const mayBeWritten =
      "SELECT FROM tidemark.stones WHERE sealed_below > pg_snapshot_xmin(pg_current_snapshot())";
    await expect.poll(() => t.run(mayBeWritten), { timeout: 50_000 }).toEqual([]);
    expect(await t.value(`SELECT tidemark.maintain(); ${deleted}`)).toBe(0);
    sizes.push((await heapBytes(t)) as number);
  }
  expect(Math.max(...sizes) / Math.min(...sizes)).toBeLessThan(1.1);
});

test("consumed rows that a slow reader keeps from going whole are deleted after ten minutes", async () => {
  const t = await consumed(LARGE);
  await t.insert(1);
  expect(await purgeStep(t.db, 1)).toMatchObject({ status: "idle" });
  await t.run("UPDATE tidemark.stones SET sealed_at = sealed_at - interval '11 minutes'");
  expect(await purgeStep(t.db, 1)).toMatchObject({ rows: 10_000, more: true });
});
