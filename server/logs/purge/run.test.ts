import { expect, test } from "vitest";
import { describeError } from "../../errors";
import { type LoggedOrders, loggedOrders } from "../../testing/logged-orders";
import { analyseLog } from "../watermark/analyse";
import { cancelPurge } from "./cancel";
import { readPurgeRun } from "./read";
import { runPurge } from "./run";
import { startPurge } from "./start";
import { purgeStep } from "./step";

/** Fifty consumed rows that go ten at a time, because a pending row shares their stone. */
async function fiveBatches(pauseMs = 0): Promise<LoggedOrders> {
  const t = await loggedOrders();
  await t.run(`UPDATE tidemark.settings SET purge_batch_rows = 10, purge_pause_ms = ${pauseMs}`);
  await t.insert(50);
  await t.refresh("totals");
  await t.insert(1);
  return t;
}

test("with every reader current a manual purge leaves an empty log and returns its space", async () => {
  const t = await loggedOrders();
  await t.insert(500);
  await t.refresh("totals");
  const before = (await t.log()).bytes as number;

  const run = await t.purgeByHand();
  expect(run).toMatchObject({
    status: "done",
    isOver: true,
    expectedRows: 500,
    purgedRows: 500,
    error: null,
  });
  expect(run.freedBytes).toBeGreaterThan(before / 2);
  expect(await t.value("SELECT tidemark.log_bytes(1, true)")).toBe(0);
});

test("a run reports each batch, and the ledger holds its total", async () => {
  const t = await fiveBatches();
  const seen: number[] = [];
  const id = await startPurge(t.db, "orders");
  const run = await runPurge(t.db, id, { onProgress: (progress) => seen.push(progress.purgedRows) });

  expect(seen).toEqual([10, 20, 30, 40, 50]);
  expect(await t.log()).toMatchObject({
    row_count: 1,
    last_purge_rows: 50,
    last_purge_trace_id: run.traceId,
  });
});

test("a run stops at what was confirmed, though the watermark has moved on", async () => {
  const t = await fiveBatches();
  const { ceiling, watermark } = await analyseLog(t.db, "orders");
  await t.refresh("totals");

  const run = await runPurge(t.db, await startPurge(t.db, "orders", { ceiling }));
  expect(run).toMatchObject({ purgedRows: 50, ceilingScn: watermark });
  expect(await t.log()).toMatchObject({ row_count: 1, last_purge_scn: watermark });
});

test("a ceiling above the watermark does not raise it", async () => {
  const t = await fiveBatches();
  const ceiling = "4000000000:4000000000:/4000000000/9/4000000000.000000";
  expect(await runPurge(t.db, await startPurge(t.db, "orders", { ceiling }))).toMatchObject({
    purgedRows: 50,
  });
  expect(await t.refresh("totals")).toBe("fast");
  expect(await t.isRight("totals")).toBe(true);
});

test("a malformed ceiling is refused and leaves no run", async () => {
  const t = await fiveBatches();
  for (const ceiling of [
    "",
    "soon",
    "9:5:/1/0/1.000000",
    "5:9:7,6/1/0/1.000000",
    "1:1:/1/-1/1.000000",
    "1:1:/1/0",
  ]) {
    const problem = await startPurge(t.db, "orders", { ceiling }).catch(describeError);
    expect(problem).toMatchObject({ code: "invalid_ceiling" });
  }
  expect(await t.value("SELECT count(*) FROM tidemark.purge_runs")).toBe(0);
});

test("a double click acts once", async () => {
  const t = await fiveBatches();
  const click = async (): Promise<unknown> =>
    runPurge(t.db, await startPurge(t.db, "orders", { requestId: "click" }));
  const [first, second] = await Promise.all([click(), click()]);

  expect(first).toMatchObject({ status: "done", purgedRows: 50 });
  expect(second).toEqual(first);
  expect(await t.value("SELECT count(*) FROM tidemark.purge_runs")).toBe(1);
});

test("no row goes after a cancel, and the ledger agrees with the log", async () => {
  const t = await fiveBatches(500);
  const id = await startPurge(t.db, "orders");
  const running = runPurge(t.db, id);
  await expect.poll(t.logRows, { interval: 10, timeout: 10_000 }).toBeLessThan(51);
  const { status, purgedRows } = await cancelPurge(t.db, id);

  expect(status).toBe("cancelled");
  expect(await running).toMatchObject({ status, purgedRows });
  expect(await t.log()).toMatchObject({ row_count: 51 - purgedRows, last_purge_rows: purgedRows });
});

test("a run pauses between batches, and a signal cancels it there", async () => {
  const t = await fiveBatches(3_600_000);
  const stop = new AbortController();
  const running = runPurge(t.db, await startPurge(t.db, "orders"), { signal: stop.signal });
  await expect.poll(t.logRows, { timeout: 10_000 }).toBe(41);
  stop.abort();
  expect(await running).toMatchObject({ status: "cancelled", purgedRows: 10 });
});

test("the background leaves a log to its run, until the run's heartbeat stops", async () => {
  const t = await fiveBatches();
  const id = await startPurge(t.db, "orders");
  expect(await purgeStep(t.db, 1)).toMatchObject({ status: "busy" });

  await t.run("UPDATE tidemark.purge_runs SET heartbeat_at = now() - interval '1 minute'");
  expect(await readPurgeRun(t.db, id)).toMatchObject({ status: "interrupted", isOver: true });
  expect(await purgeStep(t.db, 1)).toMatchObject({ status: "purged" });
});

test("a run on a log that stays busy fails with the cause", async () => {
  const t = await fiveBatches();
  await t.session()("BEGIN; SELECT FROM tidemark.mlogs FOR KEY SHARE");
  const id = await startPurge(t.db, "orders");

  await expect(runPurge(t.db, id, { patienceMs: 0 })).rejects.toMatchObject({ code: "log_busy" });
  expect(await readPurgeRun(t.db, id)).toMatchObject({ status: "failed", error: { code: "log_busy" } });
});

test("old runs are forgotten", async () => {
  const t = await fiveBatches();
  const old = await t.purgeByHand();
  await t.run("ALTER TABLE tidemark.purge_runs ALTER id RESTART 500");
  await t.purgeByHand();
  await expect(readPurgeRun(t.db, old.id)).rejects.toMatchObject({ code: "unknown_purge" });
});
