import { expect, test } from "vitest";
import { setLogPolicy } from "../../logs/policy/policy";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { tick } from "../rounds/tick";
import { forbidDeletes, type Ticker, ticker } from "../testing/fixtures";
import { ManualClock } from "../testing/manual-clock";
import { addConsumedRows, addSummedTable } from "../testing/sample-views";
import { logPurge } from "./log-purge";

/** The logs of tables a and b each hold 25 consumed rows and one pending row, and a batch is 10 rows. */
async function withLogs(): Promise<Ticker & { t: TestDatabase; logRows(): Promise<unknown> }> {
  const t = await testDatabase();
  await t.run("UPDATE tidemark.settings SET purge_batch_rows = 10");
  for (const name of ["a", "b"]) {
    await addSummedTable(t, name);
    await addConsumedRows(t, name, 25);
    await t.run(`INSERT INTO ${name} VALUES (1)`);
  }
  const logRows = (): Promise<unknown> =>
    t.value(
      "SELECT json_build_array((SELECT count(*) FROM tidemark.log_1), (SELECT count(*) FROM tidemark.log_2))",
    );
  return { t, logRows, ...ticker(t, new ManualClock(), logPurge) };
}

test("a round purges every log to its watermark, a batch a tick", async () => {
  const { tick, finishRound, logRows } = await withLogs();
  await tick();
  for (const left of [16, 6, 1]) {
    await tick();
    expect(await logRows()).toEqual([left, 26]);
  }
  expect(await finishRound()).toMatchObject({
    status: "success",
    fetchedViews: 2,
    purgedViews: 2,
    purgedRows: 50,
  });
  expect(await logRows()).toEqual([1, 1]);
});

test("logs are purged side by side, up to the parallel degree, and one that fails stops no other", async () => {
  const { t, tick, finishRound } = await withLogs();
  for (const name of ["c", "d"]) {
    await addSummedTable(t, name);
    await addConsumedRows(t, name, 15);
  }
  await forbidDeletes(t, "tidemark.log_2");
  await t.run("UPDATE tidemark.settings SET purge_parallel = 3");
  const sizes = "SELECT array_agg(row_count::integer ORDER BY id) FROM tidemark.logs";
  await tick();
  await tick();
  expect(await t.value(sizes)).toEqual([16, 26, 5, 15]);
  expect(await finishRound()).toMatchObject({ purgedViews: 3, failedViews: 1, purgedRows: 55 });
  expect(await t.value(sizes)).toEqual([1, 26, 0, 0]);
});

test("the ticks on a log are its own pause apart", async () => {
  const { t } = await withLogs();
  await setLogPolicy(t.db, "b", { pause: "7s" });
  const clock = new ManualClock();
  const waits: number[] = [];
  while (waits.length < 7) {
    const result = await tick({ db: t.db, clock }, logPurge, {
      gapMs: (_, pauseMs) => pauseMs,
      maxRetries: 0,
    });
    waits.push(result?.waitMs ?? 0);
    clock.time += result?.waitMs ?? 0;
  }
  expect(waits).toEqual([100, 100, 100, 100, 7000, 7000, 100]);
});

test("a round ends, and reaches every log, while one log gains rows faster than it is purged", async () => {
  const { t, tick } = await withLogs();
  let result = await tick();
  for (let ticks = 0; ticks < 150 && !result.log; ticks++) {
    await addConsumedRows(t, "a", 11);
    await t.run("INSERT INTO a VALUES (1)");
    result = await tick();
  }
  expect(result.log).toMatchObject({ status: "success", fetchedViews: 2 });
  expect(await t.value("SELECT count(*) FROM tidemark.log_2")).toBe(1);
});

test("a busy log waits for the next round, and does not stop the rest", async () => {
  const { t, finishRound, logRows } = await withLogs();
  const holder = t.session();
  await holder("BEGIN; SELECT FROM tidemark.mlogs WHERE id = 1 FOR KEY SHARE");
  expect(await finishRound()).toMatchObject({ status: "success", fetchedViews: 2, purgedViews: 1 });
  expect(await logRows()).toEqual([26, 1]);
  await holder("COMMIT");
  await finishRound();
  expect(await logRows()).toEqual([1, 1]);
});

test("a failing log is named in the round log, and does not stop the rest", async () => {
  const { t, finishRound, logRows } = await withLogs();
  await forbidDeletes(t, "tidemark.log_1");
  expect(await finishRound()).toMatchObject({
    status: "fail",
    errorMessage: "public.a: kept for audit",
    failedViews: 1,
    purgedViews: 1,
  });
  expect(await logRows()).toEqual([26, 1]);
});

test("a log whose table was dropped by hand does not fail the round", async () => {
  const { t, finishRound } = await withLogs();
  await t.run("DROP TABLE a CASCADE");
  expect(await finishRound()).toMatchObject({ status: "success", purgedViews: 2 });
});
