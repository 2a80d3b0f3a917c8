import { expect, test } from "vitest";
import type { StoneAnalysis } from "./analysis";
import { scnAxis } from "./scn-axis";

const stone = (number, state, sealedScn, rowsToGo = 0, rowsToStay = 10) =>
  ({ number, state, sealedScn, rowsToGo, rowsToStay }) as StoneAnalysis;

test("recycled stones stand in the order of their SCNs, and a position falls inside its stone", () => {
  const { spans, place } = scnAxis({
    stones: [
      stone(1, "open", null),
      stone(2, "sealed", 100, 10, 0),
      stone(3, "sealed", 9000),
      stone(4, "spare", null),
    ],
    readers: [{ scn: 4550, counts: true }],
    watermark: 4550,
    currentScn: 9010,
  });
  expect(spans.map(({ stone }) => stone.number)).toEqual([2, 3, 1]);
  expect([100, 4550, 9005, 9010].map((scn) => place(scn) * 6)).toEqual([2, 3, 5, 6]);
});

test("in a lone stone, the watermark divides the rows that will go from those that will stay", () => {
  const scene = { stones: [stone(1, "open", null, 30, 10)], readers: [], watermark: 500, currentScn: 600 };
  expect(scnAxis(scene).place(500)).toBe(0.75);
  expect(scnAxis({ ...scene, watermark: 600 }).place(600)).toBe(1);
});
