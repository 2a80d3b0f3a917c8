import type { Candidate } from "./candidates";
import { QUICK_MS } from "./plan";

/** The lane that is kept for quick views. */
export const EXPRESS_LANE = 0;

/** "lane taken": by another server. "too slow": for the express lane. Either way the view is still due. */
export type LaneResult = "done" | "lane taken" | "too slow";

/** Hands a queue of views to a few lanes, each of which refreshes one at a time. */
export class Lanes {
  private queue: Candidate[] = [];
  private count = 0;
  private readonly running = new Map<number, { viewId: number; ended: Promise<void> }>();
  private readonly taken = new Set<number>();
  private readonly provedSlow = new Set<number>();

  /** `refresh` must not reject. */
  constructor(private readonly refresh: (view: Candidate, lane: number) => Promise<LaneResult>) {}

  get isEmpty(): boolean {
    return this.running.size === 0;
  }

  /** Replaces what is waiting. */
  assign(views: Candidate[], count: number): void {
    const underWay = new Set(this.running.values().map(({ viewId }) => viewId));
    this.queue = views.filter(({ id }) => !underWay.has(id));
    this.count = count;
    this.taken.clear();
    this.fill();
  }

  async settled(): Promise<void> {
    while (!this.isEmpty) await Promise.all(this.running.values().map(({ ended }) => ended));
  }

  private isQuick({ id, expectedMs, rebuild }: Candidate): boolean {
    return expectedMs <= QUICK_MS && !rebuild && !this.provedSlow.has(id);
  }

  /** The express lane comes last, since a view that overstays there has to start again. */
  private fill(): void {
    for (let lane = this.count - 1; lane >= 0; lane--) {
      if (this.running.has(lane) || this.taken.has(lane)) continue;
      const place = this.queue.findIndex((view) => lane !== EXPRESS_LANE || this.isQuick(view));
      const [view] = place < 0 ? [] : this.queue.splice(place, 1);
      if (view) this.running.set(lane, { viewId: view.id, ended: this.run(view, lane) });
    }
  }

  private async run(view: Candidate, lane: number): Promise<void> {
    const result = await this.refresh(view, lane);
    if (result === "lane taken") this.taken.add(lane);
    else if (result === "too slow") this.provedSlow.add(view.id);
    else this.provedSlow.delete(view.id);
    if (result !== "done") this.queue.unshift(view);
    this.running.delete(lane);
    this.fill();
  }
}
