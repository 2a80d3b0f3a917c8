import { expect, test } from "vitest";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { statisticsRetention } from "../tasks/statistics-retention";
import { addHistory, addViewRows, forbidDeletes, historySizes, startJob } from "../testing/fixtures";
import { ManualClock } from "../testing/manual-clock";
import { roundsJob } from "./job";

const ROUND_INTERVAL_MS = 60_000;
/** The default of tidemark.settings.purge_pause_ms. */
const TICK_MS = 100;

async function withBacklog(records: number): Promise<{ t: TestDatabase; clock: ManualClock }> {
  const t = await testDatabase();
  await addViewRows(t, 1);
  await addHistory(t, 1, records, "40 days");
  return { t, clock: new ManualClock() };
}

function startServer({ db }: TestDatabase, clock: ManualClock): ReturnType<typeof startJob> {
  return startJob({ db, clock }, (context, problems) =>
    roundsJob(context, problems, statisticsRetention, ROUND_INTERVAL_MS),
  );
}

const roundsOf = (t: TestDatabase): Promise<unknown[]> =>
  t.run("SELECT round, purged_rows AS rows FROM tidemark.rounds ORDER BY round");

test("the first round starts at once; ticks are a short interval apart, and rounds a long one", async () => {
  const { t, clock } = await withBacklog(1500);
  startServer(t, clock);
  await clock.asleep(1);
  await clock.advance(TICK_MS - 1);
  expect(await historySizes(t)).toEqual({ 1: 1500 });
  await clock.advance(1);
  expect(await historySizes(t)).toEqual({ 1: 500 });
  await clock.advance(2 * TICK_MS);
  expect(await roundsOf(t)).toEqual([{ round: 1, rows: 1500 }]);
  await clock.advance(ROUND_INTERVAL_MS - 1);
  expect(await t.value("SELECT state FROM tidemark.tasks")).toBe("prepare");
  await clock.advance(1);
  expect(await t.value("SELECT state FROM tidemark.tasks")).toBe("purge");
});

test("two servers share one budget, and each round happens once", async () => {
  const { t, clock } = await withBacklog(4500);
  startServer(t, clock);
  startServer(t, clock);
  await clock.asleep(2);
  await clock.advance(3 * TICK_MS);
  expect(await historySizes(t)).toEqual({ 1: 1500 });
  await clock.advance(2.5 * ROUND_INTERVAL_MS);
  expect(await roundsOf(t)).toEqual([
    { round: 1, rows: 4500 },
    { round: 2, rows: 0 },
    { round: 3, rows: 0 },
  ]);
});

test("a server carries on the round that another left", async () => {
  const { t, clock } = await withBacklog(4500);
  const first = startServer(t, clock);
  await clock.asleep(1);
  await clock.advance(2 * TICK_MS);
  await first.stop();
  expect(await historySizes(t)).toEqual({ 1: 2500 });
  startServer(t, clock);
  await clock.asleep(1);
  await clock.advance(10 * TICK_MS);
  expect(await roundsOf(t)).toEqual([{ round: 1, rows: 4500 }]);
});

test("a clock that is set back does not stall the rounds", async () => {
  const { t, clock } = await withBacklog(1);
  startServer(t, clock);
  await clock.asleep(1);
  await t.run("UPDATE tidemark.tasks SET last_tick_at = now() + interval '1 year'");
  await clock.advance(3 * TICK_MS);
  expect(await roundsOf(t)).toHaveLength(1);
});

test("a round that fails again and again is logged once, and so is its recovery", async () => {
  const { t, clock } = await withBacklog(1);
  await forbidDeletes(t, "tidemark.refresh_stats");
  const { lines } = startServer(t, clock);
  await clock.asleep(1);
  await clock.advance(2.5 * ROUND_INTERVAL_MS);
  expect(await t.value("SELECT count(*) FROM tidemark.rounds WHERE status = 'fail'")).toBe(3);
  await t.run("DROP FUNCTION forbid CASCADE");
  await clock.advance(2 * ROUND_INTERVAL_MS);
  expect(lines).toEqual([
    "The statistics_retention round failed: public.v1: kept for audit",
    "Recovered: The statistics_retention round failed",
  ]);
});
