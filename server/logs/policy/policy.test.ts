import { expect, test } from "vitest";
import { describeError } from "../../errors";
import { loggedOrders } from "../../testing/logged-orders";
import { purgeStep } from "../purge/step";
import { analyseLog } from "../watermark/analyse";
import { readLogPolicy, readSystemPolicy, setLogPolicy, setSystemPolicy } from "./policy";

test("settings are read as people type them, and what is shown can be typed again", async () => {
  const t = await loggedOrders();
  const typed = [
    ["cap", " 20gb ", "20 GB"],
    ["cap", "1.5 GiB", "1536 MB"],
    ["cap", "None", "none"],
    ["sizeTarget", "500M", "500 MB"],
    ["above", "1234567 bytes", "1234567 bytes"],
    ["batchRows", "50,000", "50000"],
    ["pause", "250ms", "250 ms"],
    ["pause", "1.5s", "1500 ms"],
    ["minRetention", "90 min", "01:30:00"],
    ["every", "1d", "1 day"],
    ["from", "2030-01-31 03:00 Europe/Paris", expect.stringMatching(/^2030-01-3/)],
    ["from", "3:00", expect.stringContaining(" 03:00:00")],
    ["reclaim", "DELETE", "delete"],
  ] as const;
  for (const [setting, text, value] of typed) {
    const shown = (await setLogPolicy(t.db, "orders", { [setting]: text })).settings[setting];
    expect(shown).toEqual({ value, isInherited: false });
    expect((await setLogPolicy(t.db, "orders", { [setting]: shown.value })).settings[setting]).toEqual(shown);
  }
});

test("a bad value is named with what would do, and changes nothing", async () => {
  const t = await loggedOrders();
  const before = await readLogPolicy(t.db, "orders");
  const bad = [
    { purge: "sometimes" },
    { every: "1 month" },
    { every: "5" },
    { from: "infinity" },
    { minRetention: "-1h" },
    { batchRows: "0" },
    { batchRows: "1,5" },
    { batchRows: "99999999999" },
    { pause: "2 min" },
    { cap: "" },
    { cap: "0" },
    { cap: "10" },
    { minRetention: "7" },
    { pause: "1.5" },
    { cap: "'; DROP TABLE orders" },
  ];
  for (const change of bad) {
    expect(
      await setLogPolicy(t.db, "orders", { reclaim: "delete", ...change }).catch(describeError),
    ).toMatchObject({
      code: "invalid_policy",
      message: expect.stringContaining(JSON.stringify(Object.values(change)[0])),
      hint: expect.stringContaining("Give"),
    });
  }
  await expect(setSystemPolicy(t.db, { parallel: "9" })).rejects.toMatchObject({ code: "invalid_policy" });
  expect(await readLogPolicy(t.db, "orders")).toEqual(before);
  expect(await t.value("SELECT count(*) FROM tidemark.audit WHERE action = 'policy'")).toBe(0);
});

test("a log inherits the system's batch size until it has its own", async () => {
  const t = await loggedOrders();
  await t.consume(100);
  await setSystemPolicy(t.db, { batchRows: "10" });
  expect((await readSystemPolicy(t.db)).batchRows.value).toBe("10");
  expect(await t.purgeLog()).toBe(10);
  await setLogPolicy(t.db, "orders", { batchRows: "25" });
  expect(await t.purgeLog()).toBe(25);
  const { settings } = await setLogPolicy(t.db, "orders", { batchRows: "default" });
  expect(settings.batchRows).toEqual({ value: "10", isInherited: true });
  expect(await t.purgeLog()).toBe(10);
  expect(
    await t.run(
      "SELECT actor, subject, detail FROM tidemark.audit WHERE action = 'policy' ORDER BY id LIMIT 2",
    ),
  ).toEqual([
    { actor: "dba", subject: null, detail: "purge_batch_rows = 10" },
    { actor: "dba", subject: "public.orders", detail: "batch_rows = 25" },
  ]);
});

test("a manual log is purged by a DBA, and by neither server nor pg_cron", async () => {
  const t = await loggedOrders();
  await setLogPolicy(t.db, "orders", { purge: "manual" });
  await t.consume(5);
  expect(await purgeStep(t.db, 1)).toMatchObject({ status: "idle" });
  expect(await t.value("SELECT tidemark.maintain()")).toBe(0);
  expect(await t.purgeLog()).toBe(5);
});

test("a scheduled purge starts at its time, goes to the watermark, and waits for the next", async () => {
  const t = await loggedOrders();
  const maintain = (): Promise<unknown> => t.value("SELECT tidemark.maintain()");
  await setLogPolicy(t.db, "orders", { every: "1 day", from: "2100-01-01", batchRows: "10" });
  await t.consume(15);
  await t.run("UPDATE tidemark.log_policies SET changed_at = now() - interval '1 week'");
  expect(await maintain()).toBe(0);

  await t.run("UPDATE tidemark.log_policies SET purge_from = now() - interval '1 hour'");
  expect(await maintain()).toBe(10);
  await setLogPolicy(t.db, "orders", { pause: "1ms" });
  expect(await maintain()).toBe(5);
  await t.consume(3);
  await t.run("UPDATE tidemark.log_policies SET changed_at = now() - interval '1 week'");
  expect(await maintain()).toBe(0);
  await t.run("UPDATE tidemark.mlogs SET caught_up_at = now() - interval '2 hours'");
  expect(await maintain()).toBe(3);
});

test("a scheduled purge does not leave a freshly sealed stone for the next", async () => {
  const t = await loggedOrders();
  await setLogPolicy(t.db, "orders", { every: "1 day", batchRows: "50000" });
  await t.consume(20_000);
  await t.insert(1);
  await t.run("UPDATE tidemark.log_policies SET changed_at = now() - interval '1 week'");
  expect(await purgeStep(t.db, 1)).toMatchObject({ rows: 20_000 });
});

test("a purge by size starts past the threshold, and goes on below it", async () => {
  const t = await loggedOrders();
  await setLogPolicy(t.db, "orders", { above: "400kB", sizeTarget: "80kB", batchRows: "1000" });
  for (const removed of [0, 0, 0, 0, 0, 0]) {
    await t.consume(100);
    expect(await purgeStep(t.db, 1)).toMatchObject({ rows: removed });
  }
  await t.consume(5000);
  await t.run("UPDATE tidemark.log_policies SET batch_rows = 1");
  expect(await purgeStep(t.db, 1)).toMatchObject({ rows: 100, more: true });
  await t.run("UPDATE tidemark.log_policies SET purge_above = pg_size_bytes('1GB'), batch_rows = 10000");
  expect(await purgeStep(t.db, 1)).toMatchObject({ rows: 5500, more: false });
  await t.consume(100);
  expect(await purgeStep(t.db, 1)).toMatchObject({ rows: 0 });
});

test("a minimum retention keeps rows that every view has read until they are old enough", async () => {
  const t = await loggedOrders();
  const pass = (time: string): Promise<unknown> =>
    t.run(`UPDATE tidemark.log_policies SET min_retention = '${time}'`);
  await t.consume(5);
  await setLogPolicy(t.db, "orders", { minRetention: "1 hour" });
  await t.consume(3);
  expect(await analyseLog(t.db, "orders")).toMatchObject({ isRetained: true, rowsToGo: 0, rowsToStay: 8 });
  expect([await t.purgeLog(), (await t.purgeByHand()).purgedRows]).toEqual([0, 0]);

  await pass("1 microsecond");
  expect(await analyseLog(t.db, "orders")).toMatchObject({ rowsToGo: 5, rowsToStay: 3 });
  expect([await t.purgeLog(), await t.purgeLog(), await t.purgeLog()]).toEqual([5, 3, 0]);
  expect(await t.value("SELECT count(*) FROM tidemark.retention_marks")).toBe(2);
  await t.consume(1);
  expect(await t.isRight("totals")).toBe(true);
});

test("a DELETE-only log is purged without a lock that a reader could meet", async () => {
  const t = await loggedOrders();
  await t.consume(20_000);
  await t.run("SELECT tidemark.rotate_stones(1, true)");
  await t.consume(20_000);
  await setLogPolicy(t.db, "orders", { reclaim: "delete" });
  const files =
    "SELECT array_agg(pg_relation_filenode(tidemark.stone_table(1, number)) ORDER BY number) FROM tidemark.stones";
  const before = await t.value(files);

  expect(await purgeStep(t.db, 1)).toEqual({ status: "purged", rows: 10_000, more: true });
  expect(await analyseLog(t.db, "orders")).toMatchObject({ rowsToGo: 30_000, bytesToGo: 0 });
  expect(await t.purgeByHand()).toMatchObject({ purgedRows: 30_000, freedBytes: 0 });
  expect(await t.value(files)).toEqual(before);
});
