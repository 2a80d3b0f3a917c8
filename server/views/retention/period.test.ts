import { expect, test } from "vitest";
import { runRoundsOnce } from "../../maintenance/rounds/run-once";
import { type TestDatabase, testDatabase } from "../../testing/database";
import { createView } from "../create";
import { parseRetention, previewRetention, setDefaultRetention, setRetention } from "./period";

const VIEW = '"Mixed; Case"';

async function withView(): Promise<TestDatabase> {
  const t = await testDatabase();
  await createView(t.db, { name: VIEW, query: "SELECT 1 AS n" });
  return t;
}

test.each([
  ["30", 30],
  [" 30 days ", 30],
  ["1 Day", 1],
  ["7d", 7],
  ["365000", 365_000],
  ["-1", -1],
  ["Never", -1],
  ["default", null],
])("%j is read as %j", (text, days) => {
  expect(parseRetention(text)).toBe(days);
});

test.each(["0", "-0", "0 days", "-2", "365001", "1.5", "1e3", "0x10", "", " ", "2 weeks", "9".repeat(400)])(
  "%j is refused with the values that are allowed",
  (text) => {
    expect(() => parseRetention(text)).toThrow(
      expect.objectContaining({ code: "invalid_retention", hint: expect.stringContaining("1 to 365000") }),
    );
  },
);

test("the default can be changed, and put back to 31 days", async () => {
  const { db, value } = await testDatabase();
  const current = (): Promise<unknown> => value("SELECT default_retention_period FROM tidemark.settings");
  await setDefaultRetention(db, -1);
  await expect(setDefaultRetention(db, 0)).rejects.toThrow("0 days is not a retention period.");
  expect(await current()).toBe(-1);
  await setDefaultRetention(db, null);
  expect(await current()).toBe(31);
});

test("a view's period can be set, made never, and returned to the default", async () => {
  const { db, run } = await withView();
  const periods = [
    [7, { days: 7, inherited: false }],
    [-1, { days: -1, inherited: false }],
    [null, { days: 31, inherited: true }],
  ] as const;
  for (const [days, shown] of periods) {
    await setRetention(db, VIEW, days);
    expect(
      await run("SELECT retention_period AS days, retention_inherited AS inherited FROM tidemark.views"),
    ).toEqual([shown]);
  }
});

test("SQL callers are told what is wrong with a period or a view", async () => {
  const { run, value } = await withView();
  for (const days of [0, -2, 365_001]) {
    await expect(run(`SELECT tidemark.set_retention('${VIEW}', ${days})`)).rejects.toMatchObject({
      message: `A retention period cannot be ${days} days.`,
      hint: expect.stringContaining("1 to 365000"),
    });
  }
  await expect(run("SELECT tidemark.set_retention('pg_class', 5)")).rejects.toThrow("is not a Tidemark view");
  expect(await value("SELECT retention_period FROM tidemark.mviews")).toBeNull();
});

test("the preview counts exactly the records that the next round deletes", async () => {
  const { db, run } = await withView();
  await run(`INSERT INTO tidemark.refresh_stats (view_id, started_at, method)
             SELECT 1, now() - n * interval '24 hours' - interval '1 hour', 'fast' FROM generate_series(1, 40) AS n`);
  expect(await previewRetention(db, VIEW, null)).toBe(10);
  expect(await previewRetention(db, VIEW, -1)).toBe(0);
  expect(await previewRetention(db, VIEW, 7)).toBe(34);
  await expect(previewRetention(db, "pg_class", 7)).rejects.toMatchObject({ cause: { code: "42809" } });
  await setRetention(db, VIEW, 7);
  expect((await runRoundsOnce(db))[1]?.purgedRows).toBe(34);
});
