import { expect, test } from "vitest";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { statisticsRetention } from "../tasks/statistics-retention";
import { addHistory, addViewRows, historySizes, ticker } from "../testing/fixtures";
import { ManualClock } from "../testing/manual-clock";
import { addConsumedRows, addSummedTable } from "../testing/sample-views";
import { runRoundsOnce } from "./run-once";

async function withTwoViews(): Promise<TestDatabase> {
  const t = await testDatabase();
  await addViewRows(t, 2);
  await addHistory(t, 1, 5, "10 days");
  await addHistory(t, 2, 2500, "40 days");
  return t;
}

test("it runs a round of every task to its end, whether or not one is due", async () => {
  const t = await testDatabase();
  await addSummedTable(t, "a");
  await addConsumedRows(t, "a", 7);
  await addHistory(t, 1, 1200, "40 days");
  const logs = await runRoundsOnce(t.db);
  expect(logs).toMatchObject([
    { task: "log_purge", round: 1, status: "success", purgedRows: 7 },
    { task: "statistics_retention", round: 1, status: "success", purgedRows: 1200 },
    { task: "log_maintenance", status: "success" },
  ]);
  expect(JSON.parse(JSON.stringify(logs))).toEqual(logs);
  expect(await runRoundsOnce(t.db)).toMatchObject([{ round: 2 }, { round: 2 }, { round: 2 }]);
});

test("it finishes a round under way, then runs one that sees what has changed since", async () => {
  const t = await withTwoViews();
  const { tick } = ticker(t, new ManualClock(), statisticsRetention);
  await tick();
  await tick();
  await t.run("UPDATE tidemark.mviews SET retention_period = 1 WHERE id = 1");
  expect((await runRoundsOnce(t.db))[1]).toMatchObject({ round: 2, purgedRows: 5 });
  expect(await historySizes(t)).toEqual({});
});

test("callers at the same time all get a finished round, and no record is counted twice", async () => {
  const t = await withTwoViews();
  const results = await Promise.all(Array.from({ length: 12 }, () => runRoundsOnce(t.db)));
  expect(results.flat().map((log) => log.status)).toEqual(Array(36).fill("success"));
  expect(await t.value("SELECT sum(purged_rows)::int FROM tidemark.rounds")).toBe(2500);
});

test("a retryable error that does not pass fails the round instead of hanging", async () => {
  const t = await withTwoViews();
  await t.session()("BEGIN; LOCK tidemark.refresh_stats");
  expect(await runRoundsOnce(t.db)).toMatchObject([
    { status: "success" },
    { status: "fail", errorCode: "55P03" },
    { status: "success" },
  ]);
});

test("without a catalog it says so instead of waiting", async () => {
  const { db } = await testDatabase({ installed: false });
  await expect(runRoundsOnce(db)).rejects.toMatchObject({ code: "catalog_missing" });
});
