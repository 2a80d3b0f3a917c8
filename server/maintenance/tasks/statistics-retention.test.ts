import { expect, test } from "vitest";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { setDefaultRetention } from "../../views/retention/period";
import { addHistory, addViewRows, historySizes, type Ticker, ticker } from "../testing/fixtures";
import { ManualClock } from "../testing/manual-clock";
import { statisticsRetention } from "./statistics-retention";

const DAY_MS = 86_400_000;

async function withViews(count: number): Promise<Ticker & { t: TestDatabase; clock: ManualClock }> {
  const t = await testDatabase();
  const clock = new ManualClock();
  await addViewRows(t, count);
  return { t, clock, ...ticker(t, clock, statisticsRetention) };
}

test("a tick deletes at most 1,000 records, however many views share them", async () => {
  const { t, tick, finishRound } = await withViews(3);
  for (const id of [1, 2, 3]) await addHistory(t, id, 700, "40 days");
  await tick();
  expect(await historySizes(t)).toEqual({ 1: 700, 2: 700, 3: 700 });
  await tick();
  expect(await historySizes(t)).toEqual({ 2: 400, 3: 700 });
  await tick();
  expect(await historySizes(t)).toEqual({ 3: 100 });
  expect(await finishRound()).toMatchObject({
    status: "success",
    fetchedViews: 3,
    purgedViews: 3,
    purgedRows: 2100,
  });
});

test("it stays on a view until a delete returns fewer rows than its limit", async () => {
  const { t, tick } = await withViews(2);
  await addHistory(t, 1, 2000, "40 days");
  await addHistory(t, 2, 5, "40 days");
  await tick();
  expect((await tick()).progress).toMatchObject({ queue: [1, 2], purgedViews: 0, purgedRows: 1000 });
  expect((await tick()).progress).toMatchObject({ queue: [1, 2], purgedViews: 0, purgedRows: 2000 });
  expect((await tick()).progress).toMatchObject({ state: "success", purgedViews: 2, purgedRows: 2005 });
});

test.each([1000, 2001])("it pages through %i views, a thousand a fetch", async (count) => {
  const { t, tick, finishRound } = await withViews(count);
  for (const id of [1, 1000, Math.min(1001, count), count]) await addHistory(t, id, 2, "40 days");
  expect((await tick()).progress).toMatchObject({ fetchedViews: 1000, isLastPage: false });
  expect(await finishRound()).toMatchObject({ fetchedViews: count, purgedViews: count, purgedRows: 8 });
  expect(await historySizes(t)).toEqual({});
});

test("a view's own period decides, and -1 keeps everything", async () => {
  const { t, finishRound } = await withViews(3);
  await t.run("UPDATE tidemark.mviews SET retention_period = (ARRAY[1, -1, 365000])[id]");
  for (const id of [1, 2, 3]) {
    for (const age of ["23 hours", "25 hours", "1500 years"]) await addHistory(t, id, 1, age);
  }
  await finishRound();
  expect(await historySizes(t)).toEqual({ 1: 1, 2: 3, 3: 2 });
});

test("a view without a period inherits the default, as it is at each round", async () => {
  const { t, clock, finishRound } = await withViews(1);
  for (const age of ["1 day", "10 days", "30 days", "32 days"]) await addHistory(t, 1, 1, age);
  expect((await finishRound()).purgedRows).toBe(1);
  clock.time += 2 * DAY_MS;
  await setDefaultRetention(t.db, -1);
  expect((await finishRound()).purgedRows).toBe(0);
  await setDefaultRetention(t.db, 11);
  expect((await finishRound()).purgedRows).toBe(2);
});

test("lengthening a period saves what the round under way has not reached", async () => {
  const { t, tick, finishRound } = await withViews(1);
  await addHistory(t, 1, 1500, "40 days");
  await tick();
  await tick();
  await t.run("UPDATE tidemark.mviews SET retention_period = -1");
  await finishRound();
  expect(await historySizes(t)).toEqual({ 1: 500 });
});

test("a view dropped during the round is no failure", async () => {
  const { t, tick, finishRound } = await withViews(2);
  await addHistory(t, 2, 3, "40 days");
  await tick();
  await t.run("DELETE FROM tidemark.mviews WHERE id = 1");
  expect(await finishRound()).toMatchObject({ status: "success", purgedRows: 3 });
});
