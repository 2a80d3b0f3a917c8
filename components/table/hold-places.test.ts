import { expect, test } from "vitest";
import { holdPlaces, type Placed } from "./hold-places";

const placed = (key: string, row: number, gone = false): Placed<number> => ({ key, row, gone });

test("held rows take new values in their old places, and one that has gone is marked", () => {
  const shown = [placed("a", 1), placed("b", 2), placed("c", 3, true)];
  const latest = [placed("new", 9), placed("c", 30), placed("a", 10)];
  expect(holdPlaces(shown, latest)).toEqual([placed("a", 10), placed("b", 2, true), placed("c", 30)]);
});

test("an empty list has no places to hold", () => {
  expect(holdPlaces([], [placed("a", 1)])).toEqual([placed("a", 1)]);
});
