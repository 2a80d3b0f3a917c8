import type { Context } from "../context";
import { exclusively } from "../exclusively";
import { type Candidate, readCandidates } from "./candidates";
import { advanceCronRuns, finishedRuns } from "./cron-runs";
import { type Rules, readRules } from "./rules";
import { readUpstream, shareSchedules, type Upstream } from "./upstream";

/** Looks take one part in this many of the time: as little as the shortest target allows, and never more than the most. */
const LOOK_SHARE = { most: 5, least: 300 };
const LONGEST_LOOK_GAP_MS = 10_000;
/** What DDL did to a view leaves no row in a log, and takes far longer to find. */
const INSPECTION = { gapMs: 60_000, share: 1000 };

/** What one server last saw of the views. It looks again only if something may have changed. */
export class Outlook {
  rules?: Rules;
  candidates: Candidate[] = [];
  private upstream: Upstream = new Map();
  private snapshot = "";
  private lastNow = 0;
  private lookAt = 0;
  private inspectAt = 0;

  constructor(
    private readonly context: Context,
    private readonly serverId: string,
  ) {}

  async update(now: number, snapshot: string): Promise<void> {
    // A clock that was set back must not put the next look off.
    if (now < this.lastNow) this.lookAt = this.inspectAt = 0;
    this.lastNow = now;
    const inspects = now >= this.inspectAt;
    const hasRunCome = Date.parse(this.rules?.nextRunAt ?? "") <= now;
    if (!inspects && !hasRunCome && (snapshot === this.snapshot || now < this.lookAt)) return;
    const { db, clock } = this.context;
    await exclusively(db, `look ${this.serverId}`, async (tx) => {
      const rules = await readRules(tx, now);
      if (inspects || rules.roster !== this.rules?.roster) this.upstream = await readUpstream(tx);
      const suspects = this.candidates.filter(({ state }) => !["fresh", "stale", "unknown"].includes(state));
      const inspected = inspects ? null : suspects.map(({ id }) => id);
      const found = rules.isPaused
        ? []
        : await readCandidates(tx, now, inspected, [...this.upstream].flat(2));
      const views = shareSchedules(found, this.upstream);
      await advanceCronRuns(tx, finishedRuns(views, now), now);
      this.rules = rules;
      this.candidates = views;
      this.snapshot = snapshot;
      this.rest(now, (await clock.now(tx)) - now, inspects);
    });
  }

  /** What was seen of a view that has just been tried is out of date, so it counts as busy until the next look. */
  setAside(id: number): void {
    const view = this.candidates.find((candidate) => candidate.id === id);
    if (view) view.isRefreshing = true;
    this.snapshot = "";
  }

  private rest(now: number, costMs: number, inspected: boolean): void {
    if (inspected) {
      this.inspectAt = now + Math.max(INSPECTION.gapMs, costMs * INSPECTION.share);
      return;
    }
    const allowedMs = Math.min((this.rules?.shortestTargetMs ?? Infinity) / 10, LONGEST_LOOK_GAP_MS);
    this.lookAt = now + Math.max(costMs * LOOK_SHARE.most, Math.min(costMs * LOOK_SHARE.least, allowedMs));
  }
}
