import type { Candidate } from "./candidates";
import type { Load } from "./load";

export interface Situation {
  now: number;
  load: Load;
  /** Until the next plan. */
  tickMs: number;
  isInWindow: boolean;
  lanes: number;
}

/** A view that is expected to take longer never gets the lane that is kept for quick ones. */
export const QUICK_MS = 2000;

/** How much of its target a view may use up. A busy database gets fewer refreshes, each combining more changes. */
const TARGET_SHARE: Record<Load, number> = { idle: 0.65, normal: 0.65, busy: 0.85 };

/** Even an idle database gathers changes for a tenth of the target, or this long, before it applies them. */
const LONGEST_GATHERING_MS = 30_000;
/** The share of idle time that is spent on refreshes that are not due. */
const IDLE_SHARE = 0.25;

/** Views that keep failing have the earliest deadlines, so for this long a retry lets the others go first. */
const RETRY_YIELDS_MS = 60_000;

function mayRun(
  { state, isRefreshing, retryAt, rebuild }: Candidate,
  { now, isInWindow }: Situation,
): boolean {
  return state !== "fresh" && !isRefreshing && (retryAt ?? 0) <= now && (rebuild !== "waiting" || isInWindow);
}

/** Whether the view has had the cron run that has come. */
export function hasHadRun({ runAt, lastRefreshAt }: Candidate): boolean {
  return runAt !== null && Date.parse(lastRefreshAt ?? "") >= runAt;
}

/** Tells whether a view must wait for one beneath it, which is among the `due` or being refreshed. */
export function waitsFor(due: Candidate[], candidates: Candidate[]): (view: Candidate) => boolean {
  const busy = new Set([...due, ...candidates.filter((view) => view.isRefreshing)].map(({ id }) => id));
  return ({ comesAfter = [] }) => comesAfter.some((id) => busy.has(id));
}

function deadlineOf(view: Candidate, { now, load }: Situation): number {
  if (view.isLaggard) return 0;
  const byTarget = view.behindSince + (view.targetMs ?? Infinity) * TARGET_SHARE[load];
  const isAskedFor = view.rebuild === "approved" || (view.rebuild === "waiting" && view.isScheduled);
  return Math.min(
    byTarget,
    hasHadRun(view) ? Infinity : (view.runAt ?? Infinity),
    isAskedFor ? now : Infinity,
  );
}

/**
 * The views to refresh now, earliest deadline first. A view is due when it would miss its deadline if it were left
 * to the next plan and then took twice as long as expected. A quick view also waits for the quick ones before it,
 * which share the lanes that no slow view has, so when it is due, they all are.
 */
export function dueViews(candidates: Candidate[], situation: Situation): Candidate[] {
  const waiting = candidates
    .filter((view) => mayRun(view, situation))
    .map((view) => ({ view, deadline: deadlineOf(view, situation) }))
    .sort((a, b) => a.deadline - b.deadline || a.view.id - b.view.id);
  const slow = candidates.filter((view) => view.isRefreshing && view.expectedMs > QUICK_MS);
  const quickLanes = Math.max(1, situation.lanes - slow.length);
  let queueMs = 0;
  let lastQuickDue = -1;
  const isDue = waiting.map(({ view, deadline }, place) => {
    const isQuick = view.expectedMs <= QUICK_MS;
    const endsAt = situation.now + situation.tickMs + 2 * view.expectedMs + (isQuick ? queueMs : 0);
    if (isQuick) queueMs += (2 * view.expectedMs) / quickLanes;
    if (isQuick && endsAt >= deadline) lastQuickDue = place;
    return endsAt >= deadline;
  });
  const yields = ({ retryAt }: Candidate): number =>
    Number(retryAt !== null && situation.now < retryAt + RETRY_YIELDS_MS);
  return waiting
    .filter(({ view }, place) => isDue[place] || (place < lastQuickDue && view.expectedMs <= QUICK_MS))
    .map(({ view }) => view)
    .sort((a, b) => yields(a) - yields(b));
}

/** The views that are worth refreshing early. None is refreshed for more than a tenth of the time. */
export function idleCandidates(candidates: Candidate[], situation: Situation): Candidate[] {
  return candidates.filter((view) => {
    if (!view.suitsIdleTime || view.targetMs === null || view.rebuild || !mayRun(view, situation))
      return false;
    const gatheringMs = Math.max(Math.min(view.targetMs / 10, LONGEST_GATHERING_MS), 10 * view.expectedMs);
    return situation.now - view.behindSince >= gatheringMs;
  });
}

/** As many as fit in this turn's share of idle time: views that were read lately, and then the oldest changes. */
export function idleWork(views: Candidate[], recentlyRead: Set<number>, { tickMs }: Situation): Candidate[] {
  const rank = ({ id }: Candidate): number => (recentlyRead.has(id) ? 0 : 1);
  let spentMs = 0;
  return [...views]
    .sort((a, b) => rank(a) - rank(b) || a.behindSince - b.behindSince)
    .filter((view) => {
      const fits = spentMs < tickMs * IDLE_SHARE;
      spentMs += view.expectedMs;
      return fits;
    });
}
