import type { Context } from "../context";
import { exclusively } from "../exclusively";
import { type Candidate, readCandidates } from "./candidates";
import { advanceCronRuns } from "./cron-runs";
import { type Rules, readRules } from "./rules";

/** Looks take one part in this many of the time: as little as the shortest target allows, and never more than the most. */
const LOOK_SHARE = { most: 5, least: 300 };
const LONGEST_LOOK_GAP_MS = 10_000;
/** What DDL did to a view leaves no row in a log, and takes far longer to find. */
const INSPECTION = { gapMs: 60_000, share: 500 };

/** What one server last saw of the views. It looks again only if something may have changed. */
export class Outlook {
  rules?: Rules;
  candidates: Candidate[] = [];
  private snapshot = "";
  private lookAt = 0;
  private inspectAt = 0;

  constructor(
    private readonly context: Context,
    private readonly serverId: string,
  ) {}

  async update(now: number, snapshot: string): Promise<void> {
    const inspects = now >= this.inspectAt;
    const hasRunCome = Date.parse(this.rules?.nextRunAt ?? "") <= now;
    if (!inspects && !hasRunCome && (snapshot === this.snapshot || now < this.lookAt)) return;
    const { db, clock } = this.context;
    await exclusively(db, `look ${this.serverId}`, async (tx) => {
      const rules = await readRules(tx, now);
      const suspects = this.candidates.filter(({ state }) => state !== "stale" && state !== "unknown");
      const found = rules.isPaused
        ? []
        : await readCandidates(tx, now, inspects ? null : suspects.map(({ id }) => id));
      await advanceCronRuns(
        tx,
        found.filter((view) => view.isRunDone),
        now,
      );
      this.rules = rules;
      this.candidates = found.filter((view) => !view.isRunDone);
      this.snapshot = snapshot;
      this.rest(now, (await clock.now(tx)) - now, inspects);
    });
  }

  forget(id: number): void {
    this.candidates = this.candidates.filter((view) => view.id !== id);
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
