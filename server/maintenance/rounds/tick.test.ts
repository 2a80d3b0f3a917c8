import { expect, test } from "vitest";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { statisticsRetention } from "../tasks/statistics-retention";
import {
  addHistory,
  addViewRows,
  forbidDeletes,
  historySizes,
  type Ticker,
  ticker,
} from "../testing/fixtures";
import { ManualClock } from "../testing/manual-clock";
import type { Task } from "./task";

/** Three views, each with ten expired records. */
async function withHistory(): Promise<Ticker & { t: TestDatabase; clock: ManualClock }> {
  const t = await testDatabase();
  const clock = new ManualClock();
  await addViewRows(t, 3);
  for (const id of [1, 2, 3]) await addHistory(t, id, 10, "40 days");
  return { t, clock, ...ticker(t, clock, statisticsRetention) };
}

test("a round goes from PREPARE through PURGE and SUCCESS, is logged, and resets the task", async () => {
  const { t, clock } = await withHistory();
  const slow: Task = {
    ...statisticsRetention,
    step(step) {
      clock.time += 7;
      return statisticsRetention.step(step);
    },
  };
  const { tick } = ticker(t, clock, slow);
  const startedAt = new Date(clock.time);
  for (const state of ["purge", "success", "prepare"]) {
    expect((await tick()).progress.state).toBe(state);
    clock.time += 100;
  }
  expect(await t.run("SELECT * FROM tidemark.rounds")).toEqual([
    {
      task: "statistics_retention",
      round: 1,
      status: "success",
      error_code: null,
      error_message: null,
      started_at: startedAt,
      finished_at: new Date(startedAt.getTime() + 221),
      cost_ms: 221,
      prepare_cost_ms: 0,
      purge_cost_ms: 21,
      fetched_views: 3,
      purged_views: 3,
      failed_views: 0,
      purged_rows: 30,
    },
  ]);
  expect(await t.run("SELECT round, started_at, last_fetched_id, purged_rows FROM tidemark.tasks")).toEqual([
    { round: 2, started_at: null, last_fetched_id: 0, purged_rows: 0 },
  ]);
});

test("a retryable error stays in place for as long as it lasts", async () => {
  const { t, tick, finishRound } = await withHistory();
  await tick();
  const blocker = t.session();
  await blocker("BEGIN; LOCK tidemark.refresh_stats IN SHARE MODE");
  for (let retries = 1; retries <= 6; retries++) {
    expect(await tick()).toMatchObject({
      retrying: { code: "55P03" },
      progress: { state: "purge", queue: [1, 2, 3], retries },
    });
  }
  await blocker("COMMIT");
  expect(await finishRound()).toMatchObject({ round: 1, status: "success", errorCode: null, purgedRows: 30 });
});

test("a locked view is retried in place, and given up if it would hold up the rest", async () => {
  const { t, tick, finishRound } = await withHistory();
  await t.session()("BEGIN; SELECT FROM tidemark.refresh_stats WHERE view_id = 2 FOR UPDATE");
  await tick();
  expect((await tick()).progress).toMatchObject({ queue: [2, 3], purgedRows: 10, errorCode: null });
  expect((await tick()).progress).toMatchObject({ queue: [2, 3], retries: 2 });
  expect(await finishRound()).toMatchObject({ status: "fail", errorCode: "55P03", failedViews: 1 });
  expect(await historySizes(t)).toEqual({ 2: 10 });
});

test("PREPARE waits, touching nothing, while the catalog's version is unknown", async () => {
  const { t, tick, finishRound } = await withHistory();
  await t.run("UPDATE tidemark.settings SET catalog_version = catalog_version + 1");
  await expect(tick()).rejects.toMatchObject({ code: "catalog_newer" });
  expect(await t.run("SELECT FROM tidemark.tasks UNION ALL SELECT FROM tidemark.rounds")).toEqual([]);
  await t.run("UPDATE tidemark.settings SET catalog_version = catalog_version - 1");
  expect(await finishRound()).toMatchObject({ round: 1, status: "success", purgedRows: 30 });
});

test("one failing view is named in the round log and does not end the round for the rest", async () => {
  const { t, finishRound } = await withHistory();
  await forbidDeletes(t, "tidemark.refresh_stats", "OLD.view_id = 2");
  expect(await finishRound()).toMatchObject({
    status: "fail",
    errorCode: "P0001",
    errorMessage: "public.v2: kept for audit",
    purgedViews: 2,
    failedViews: 1,
    purgedRows: 20,
  });
  expect(await historySizes(t)).toEqual({ 2: 10 });
});

test("any other error goes to FAIL with its code, and the next round starts afresh", async () => {
  const { t, tick, finishRound } = await withHistory();
  await t.run("ALTER TABLE tidemark.refresh_stats RENAME TO misplaced");
  await tick();
  expect((await tick()).progress.state).toBe("fail");
  expect((await tick()).log).toMatchObject({ round: 1, status: "fail", errorCode: "42P01", purgedRows: 0 });
  await t.run("ALTER TABLE tidemark.misplaced RENAME TO refresh_stats");
  expect(await finishRound()).toMatchObject({
    round: 2,
    status: "success",
    errorCode: null,
    fetchedViews: 3,
    purgedRows: 30,
  });
});

test("a tick that loses its connection leaves neither deletes nor counts behind", async () => {
  const { t, clock, tick, finishRound } = await withHistory();
  const dying: Task = {
    ...statisticsRetention,
    async step(step) {
      if (step.id === 3) await step.tx.execute("SELECT pg_terminate_backend(pg_backend_pid())");
      return statisticsRetention.step(step);
    },
  };
  await tick();
  await expect(ticker(t, clock, dying).tick()).rejects.toThrow();
  expect(await historySizes(t)).toEqual({ 1: 10, 2: 10, 3: 10 });
  await expect
    .poll(() =>
      t.value(
        "SELECT count(*) FROM pg_locks l, pg_database d WHERE locktype = 'advisory' AND l.database = d.oid AND datname = current_database()",
      ),
    )
    .toBe(0);
  expect(await finishRound()).toMatchObject({ round: 1, status: "success", purgedViews: 3, purgedRows: 30 });
});

test("only a task's last 10,000 round logs are kept", async () => {
  const { t, finishRound } = await withHistory();
  await t.run(`
    INSERT INTO tidemark.tasks (task, round) VALUES ('statistics_retention', 10003);
    INSERT INTO tidemark.rounds (task, round, status, started_at, finished_at, cost_ms)
    SELECT task, round, 'success', now(), now(), 0
    FROM unnest('{statistics_retention,log_purge}'::text[]) AS task, generate_series(1, 10002) AS round`);
  await finishRound();
  expect(await t.run("SELECT task, min(round), count(*) FROM tidemark.rounds GROUP BY 1 ORDER BY 1")).toEqual(
    [
      { task: "log_purge", min: 1, count: 10_002 },
      { task: "statistics_retention", min: 4, count: 10_000 },
    ],
  );
});
