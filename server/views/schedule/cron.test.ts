import { expect, test } from "vitest";
import { checkedCron, checkedTimeZone, nextRun } from "./cron";

function runs(cron: string, from: string): unknown[] {
  let last = new Date(from);
  return [1, 2, 3].map(() => {
    last = nextRun(cron, "America/New_York", last.getTime()) ?? last;
    return last.toISOString().slice(5, 16);
  });
}

test("a time that daylight saving skips runs once that day, and so does one that it repeats", () => {
  expect(runs("30 2 * * *", "2027-03-13T00:00Z")).toEqual(["03-13T07:30", "03-14T07:00", "03-15T06:30"]);
  expect(runs("30 1 * * *", "2027-11-06T00:00Z")).toEqual(["11-06T05:30", "11-07T05:30", "11-08T06:30"]);
});

test("schedules and zones are taken as people type them", () => {
  expect([" 0  3 * * MON\n", "0/5 * * * *", "@daily"].map(checkedCron)).toEqual([
    "0 3 * * MON",
    "0/5 * * * *",
    "@daily",
  ]);
  expect(checkedTimeZone(" europe/paris")).toBe("Europe/Paris");
  expect(() => checkedTimeZone("Mars/Olympus")).toThrow("is not a time zone");
});

test.each(["", "daily", "61 * * * *", "0 0 31 2 *", "2099-01-01T00:00:00"])("%j is refused", (text) => {
  expect(() => checkedCron(text)).toThrow("is not a cron schedule");
});
