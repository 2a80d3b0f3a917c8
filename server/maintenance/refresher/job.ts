import type { Context } from "../context";
import type { ProblemLog } from "../problem-log";
import type { Job } from "../repeat";
import { attempt } from "./attempt";
import type { Candidate } from "./candidates";
import { Heartbeat } from "./heartbeat";
import { type LaneResult, Lanes } from "./lanes";
import { LoadGauge } from "./load";
import { Outlook } from "./outlook";
import { dueViews, idleCandidates, idleWork, type Situation, waitsFor } from "./plan";
import { readPulse } from "./pulse";
import { RecentReads } from "./recent-reads";
import { isInWindow } from "./rules";

export interface Refresher extends Job {
  /** Resolves once no refresh is waiting or running. */
  settled(): Promise<void>;
}

/** Plans at least this often within the shortest target. */
const PLANS_PER_TARGET = 10;

/** The scheduler. Each run makes a plan and hands it to the lanes, whose refreshes go on between runs. */
export function refresherJob(context: Context, problems: ProblemLog, intervalMs: number): Refresher {
  const { db, clock, signal } = context;
  const heartbeat = new Heartbeat(db);
  const outlook = new Outlook(context, heartbeat.id);
  const gauge = new LoadGauge();
  const reads = new RecentReads();
  /** An error in a lane that was not the view's, for the next run to throw. */
  let trouble: unknown;

  const lanes = new Lanes(async (view, lane): Promise<LaneResult> => {
    if (signal?.aborted || trouble || !outlook.rules) return "done";
    const result = await attempt(context, view, lane, outlook.rules).catch((error: unknown) => {
      trouble = error;
      return "skipped" as const;
    });
    if (result === "lane taken" || result === "too slow") return result;
    outlook.setAside(view.id);
    const source = `refresh ${view.id}`;
    if (result === "refreshed") problems.clear(source);
    else if (result !== "skipped") {
      const verb = result.code === "awaits_approval" ? "awaits approval" : "failed";
      problems.report(source, `The refresh of ${view.name} ${verb}`, result);
    }
    return "done";
  });

  async function plan(situation: Situation): Promise<Candidate[]> {
    const due = dueViews(outlook.candidates, situation);
    const waits = waitsFor(due, outlook.candidates);
    if (due.length > 0 || situation.load !== "idle" || !lanes.isEmpty)
      return due.filter((view) => !waits(view));
    const early = idleCandidates(outlook.candidates, situation);
    if (early.length === 0) return [];
    return idleWork(
      early,
      await reads.among(
        db,
        early.map(({ id }) => id),
        situation.now,
      ),
      situation,
    );
  }

  return {
    name: "refresher",
    async run() {
      const met = trouble;
      trouble = undefined;
      if (met) throw met;
      const [now, pulse] = await Promise.all([clock.now(db), readPulse(db)]);
      gauge.add(pulse.activeSessions);
      const load = gauge.judge(outlook.rules?.busySessions ?? Infinity);
      await heartbeat.beatIfDue(now, load);
      await outlook.update(now, pulse.snapshot);
      const { rules } = outlook;
      if (!rules) return intervalMs;
      const tickMs = Math.min(intervalMs, (rules.shortestTargetMs ?? Infinity) / PLANS_PER_TARGET);
      const situation = { now, load, tickMs, isInWindow: isInWindow(rules, now), lanes: rules.parallel };
      lanes.assign(await plan(situation), rules.parallel);
      return tickMs;
    },
    settled: () => lanes.settled(),
    async finish() {
      await lanes.settled();
      // If the database is away, the heartbeat's age tells the same soon enough.
      await heartbeat.stop().catch(() => {});
    },
  };
}
