import { execFileSync } from "node:child_process";
import path from "node:path";
import { expect, inject, test } from "vitest";
import { describeError } from "../../errors";
import { testDatabase } from "../../testing/database";
import { insertOrders, loggedOrders } from "../../testing/logged-orders";
import { runPurge } from "../purge/run";
import { startPurge } from "../purge/start";
import { purgeStep, rotateStones } from "../purge/step";
import { analyseLog } from "./analyse";

test("the analysis names the holder, and a purge removes what it showed", async () => {
  const t = await loggedOrders(["totals", "slow"]);
  await t.insert(300);
  await t.refresh("slow");
  await t.insert(100);
  await t.refresh("totals");

  const analysis = await analyseLog(t.db, "orders");
  expect(analysis).toMatchObject({
    table: "public.orders",
    heldBy: "public.slow",
    rowsToGo: 300,
    rowsToStay: 100,
    isEstimate: false,
    lastPurge: null,
    readers: [
      { name: "public.slow", scn: analysis.watermark, counts: true, holds: true },
      { name: "public.totals", counts: true, holds: false },
    ],
    stones: [{ state: "open", rowsToGo: 300 }, { state: "spare" }],
  });
  expect(analysis.bytesToGo + analysis.bytesToStay).toBe((await t.log()).bytes);

  const run = await t.purgeByHand();
  expect(await analyseLog(t.db, "orders")).toMatchObject({
    rowsToGo: 0,
    rowsToStay: 100,
    lastPurge: { scn: analysis.watermark, rows: 300, traceId: run.traceId },
  });
});

test("a large log is estimated and says so, while a small backlog in it is still exact", async () => {
  const t = await loggedOrders(["totals", "slow"]);
  await t.insert(550_000);
  await t.run("SELECT tidemark.refresh('totals', 'complete')");
  await t.insert(7);

  const analysis = await analyseLog(t.db, "orders");
  expect(analysis).toMatchObject({ isEstimate: true, rowsToGo: 0 });
  expect(Math.abs(analysis.rowsToStay / 550_007 - 1)).toBeLessThan(0.01);
  expect(await t.value("SELECT pending_rows FROM tidemark.views WHERE name = 'public.totals'")).toBe(7);
});

test("the log of a dropped table can be analysed and purged, and a new table of that name has none", async () => {
  const t = await loggedOrders();
  await t.insert(5);
  await t.run("DROP TABLE orders CASCADE; CREATE TABLE orders (amount integer)");

  expect(await analyseLog(t.db, "orders")).toMatchObject({
    tableExists: false,
    heldBy: null,
    rowsToGo: 5,
    readers: [{ name: "public.totals", counts: false }],
  });
  await expect(t.purgeLog()).rejects.toThrow("public.orders has no log");
  expect(await purgeStep(t.db, 1)).toEqual({ status: "purged", rows: 5, more: false });
  expect(await t.log()).toMatchObject({ table_name: "public.orders", row_count: 0 });
});

test("a log whose stones were dropped by hand fails nothing", async () => {
  const t = await loggedOrders();
  await t.insert(5);
  await t.run("DROP TABLE tidemark.log_1 CASCADE");

  expect(await analyseLog(t.db, "orders")).toMatchObject({ rowsToGo: 0, rowsToStay: 0 });
  expect(await t.purgeByHand()).toMatchObject({ status: "done", purgedRows: 0 });
  expect(await t.run("SELECT * FROM tidemark.views")).toMatchObject([{ state: "needs complete refresh" }]);
});

test("after a restore no reader counts, and a purge empties the log", async () => {
  const source = await loggedOrders();
  await source.insert(5);
  const { db, url, value } = await testDatabase({ installed: false });
  const program = (name: string): string => path.join(inject("postgresBinaries"), name);
  const dump = execFileSync(program("pg_dump"), [source.url]);
  execFileSync(program("psql"), ["-qX", "-v", "ON_ERROR_STOP=1", url], { input: dump });

  expect(await analyseLog(db, "orders")).toMatchObject({
    rowsToGo: 5,
    readers: [{ counts: false, reason: expect.stringContaining("restored") }],
  });
  expect(await value("SELECT tidemark.purge_log('orders')")).toBe(5);
  expect(await value("SELECT state FROM tidemark.views")).toBe("needs complete refresh");
  await value("SELECT tidemark.refresh('totals')");
  expect(await value("SELECT sum(orders)::integer FROM totals")).toBe(5);
});

test("any legal table name works", async () => {
  const t = await loggedOrders([]);
  const table = `"My %s; 'Schema'"."a ""b"" $1"`;
  await t.run(`CREATE SCHEMA "My %s; 'Schema'"; CREATE TABLE ${table} (n integer)`);
  await t.addView("odd", { query: `SELECT n FROM ${table}` });
  await t.run(`INSERT INTO ${table} VALUES (1)`);
  await t.refresh("odd");

  expect(await analyseLog(t.db, table)).toMatchObject({ table, rowsToGo: 1 });
  expect(await runPurge(t.db, await startPurge(t.db, table))).toMatchObject({ table, purgedRows: 1 });
});

test("a name without a log gets the cause and the fix", async () => {
  const t = await loggedOrders();
  const problem = (name: string | number): Promise<unknown> => analyseLog(t.db, name).catch(describeError);
  const hint = expect.any(String);

  expect(await problem("totals")).toMatchObject({ message: "public.totals has no log.", hint });
  expect(await problem("nowhere")).toMatchObject({ code: "42P01", hint });
  expect(await problem('"unclosed')).toMatchObject({ code: "invalid_name", hint });
  expect(await problem(99)).toMatchObject({ code: "unknown_log", hint });
});

test("the log of a view that other views read goes by that view's name", async () => {
  const t = await loggedOrders();
  await t.addView("grand", { query: "SELECT sum(total) AS total FROM totals" });
  await t.insert(3);
  await t.run("ALTER VIEW totals RENAME TO sums");
  await t.refresh("sums");
  await t.refresh("grand");

  expect(await t.value("SELECT table_name FROM tidemark.logs WHERE id = 2")).toBe("public.sums");
  expect(await analyseLog(t.db, "sums")).toMatchObject({ table: "public.sums", heldBy: "public.grand" });
  await t.refresh("sums");
  await t.refresh("grand");
  expect(await t.value("SELECT tidemark.purge_log('sums')")).toBe(3);
});

test("only the holder frees anything, and only what the next view has read", async () => {
  const t = await loggedOrders(["totals", "slow", "slowest"]);
  await t.insert(3000);
  await t.refresh("slow");
  await t.consume(1000);

  const { bytes, readers } = await analyseLog(t.db, "orders");
  const quarters = (part: number | null): number => Math.round((4 * (part ?? Number.NaN)) / bytes);
  expect(readers.map((view) => [view.name, quarters(view.pendingBytes), quarters(view.freedBytes)])).toEqual([
    ["public.slowest", 4, 3],
    ["public.slow", 1, 0],
    ["public.totals", 0, 0],
  ]);
});

test("the analysis names each kind of transaction that delays reclaiming, and no other", async () => {
  const t = await loggedOrders();
  const begin = async (start: string): Promise<unknown> =>
    (await t.session()(`${start}; SELECT pg_backend_pid() AS pid`))[0]?.pid;
  await t.insert(5);
  const writer = await begin(`BEGIN; ${insertOrders(1)}`);
  const backup = await begin("BEGIN; LOCK tidemark.log_1_stone_0 IN ACCESS SHARE MODE");
  const report = await begin("BEGIN ISOLATION LEVEL REPEATABLE READ");
  await t.run(`BEGIN; ${insertOrders(1)}; PREPARE TRANSACTION 'forgotten'`);
  await t.refresh("totals");
  await rotateStones(t.db, 1, true);
  await begin("BEGIN");

  const { blockers } = await analyseLog(t.db, "orders").finally(() => t.run("ROLLBACK PREPARED 'forgotten'"));
  expect(blockers).toMatchObject([
    { pid: writer, role: "dba", cause: "write", ageSeconds: expect.any(Number) },
    { pid: backup, cause: "lock" },
    { pid: report, cause: "snapshot", bytes: 0 },
    { pid: null, preparedAs: "forgotten", cause: "write" },
  ]);
});

test("growth comes from the samples, or from the log itself when no server takes any", async () => {
  const t = await loggedOrders();
  expect(await analyseLog(t.db, "orders")).toMatchObject({
    windowSeconds: null,
    bytesPerHour: null,
    secondsToCap: null,
  });
  await t.insert(1);
  await t.run("UPDATE tidemark.log_1 SET at = now() - interval '2 hours'");
  await t.insert(5000);
  const unsampled = await analyseLog(t.db, "orders");
  expect((unsampled.windowSeconds ?? 0) / 7200).toBeCloseTo(1, 1);
  expect((unsampled.bytesPerHour ?? 0) / unsampled.bytes).toBeCloseTo(0.5, 1);

  await t.run(`INSERT INTO tidemark.log_samples (log_id, sampled_at, bytes)
               SELECT 1, now() - n * interval '1 second', 1000000 - n * 1000 FROM generate_series(0, 60, 10) AS n`);
  const { bytes, bytesPerHour, secondsToCap } = await analyseLog(t.db, "orders");
  expect(bytesPerHour).toBeCloseTo(3_600_000);
  expect(secondsToCap).toBeCloseTo((2 ** 30 - bytes) / 1000);
});
