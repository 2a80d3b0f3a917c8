import { expect, test } from "vitest";
import { testDatabase } from "../testing/database";
import { parseRetention, setDefaultRetention } from "./retention";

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
