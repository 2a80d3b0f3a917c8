import { expect, test } from "vitest";
import type { Candidate } from "./candidates";
import { type Load, LoadGauge } from "./load";
import { dueViews, idleCandidates, idleWork } from "./plan";

const NOW = 1_000_000;
const at = (load: Load) => ({ now: NOW, load, tickMs: 1000, isInWindow: false, lanes: 3 });
const ids = (views: Candidate[]) => views.map(({ id }) => id);

/** With a target of 100 seconds. */
function view(id: number, lagSeconds: number, more: Partial<Candidate> = {}): Candidate {
  const usual = {
    targetMs: 100_000,
    expectedMs: 10,
    runAt: null,
    retryAt: null,
    rebuild: null,
    suitsIdleTime: true,
  };
  return { id, behindSince: NOW - lagSeconds * 1000, ...usual, ...more } as Candidate;
}

test("the earliest deadline goes first, after views that hold a log near its cap", () => {
  const views = [
    view(1, 70),
    view(2, 500),
    view(3, 10),
    view(4, 1, { isLaggard: true }),
    view(5, 9, { targetMs: 1000 }),
  ];
  expect(ids(dueViews(views, at("normal")))).toEqual([4, 2, 5, 1]);
});

test("a retry goes after the views that have not failed, but not for ever", () => {
  const views = [view(1, 900, { retryAt: NOW - 1000 }), view(2, 500, { retryAt: NOW - 61_000 }), view(3, 70)];
  expect(ids(dueViews(views, at("normal")))).toEqual([2, 3, 1]);
});

test("a busy database lets more changes gather", () => {
  expect(ids(dueViews([view(1, 70), view(2, 90)], at("busy")))).toEqual([2]);
});

test("a slow view starts earlier, and brings no other forward", () => {
  expect(ids(dueViews([view(1, 30), view(2, 20, { expectedMs: 30_000 })], at("normal")))).toEqual([2]);
});

test("views that fall due together start in time for the last of them", () => {
  const many = (count: number) => Array.from({ length: count }, (_, id) => view(id, 50, { expectedMs: 100 }));
  expect(dueViews(many(200), at("normal"))).toHaveLength(0);
  expect(dueViews(many(220), at("normal"))).toHaveLength(220);
  const inALane = view(999, 50, { expectedMs: 60_000, isRefreshing: true });
  expect(dueViews([...many(200), inALane], at("normal"))).toHaveLength(200);
});

test("idle time goes to views that are read, then to older changes, and only a share of it", () => {
  const views = [
    view(1, 20),
    view(2, 40),
    view(3, 30),
    view(4, 15),
    view(5, 5),
    view(6, 50, { targetMs: null }),
  ];
  const early = idleCandidates(
    views.map((each) => ({ ...each, expectedMs: 100 })),
    at("idle"),
  );
  expect(ids(early)).toEqual([1, 2, 3, 4]);
  expect(ids(idleWork(early, new Set([4]), at("idle")))).toEqual([4, 2, 3]);
});

test.each([
  [[0], "normal"],
  [[9, 0, 0, 0], "idle"],
  [[0, 1, 0, 0], "normal"],
  [[4, 3, 0, 3], "busy"],
])("active sessions of %j are %s", (readings, load) => {
  const gauge = new LoadGauge();
  for (const sessions of readings) gauge.add(sessions);
  expect(gauge.judge(2)).toBe(load);
});
