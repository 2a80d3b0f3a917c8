import type { Database } from "../../database/connect";
import { throttled } from "../throttle/throttled";
import { commitAtOnce } from "./commit-at-once";

export interface PurgeStep {
  /** "busy": another purge, a first refresh, a lock or an old snapshot is in the way, or the step timed out. */
  status: "purged" | "idle" | "busy";
  rows: number;
  /** Whether another step would find work. */
  more: boolean;
}

export const BUSY: PurgeStep = { status: "busy", rows: 0, more: true };

export type Rotation = "rotated" | "idle" | "postponed";

/** `eager` closes even a small open stone, so that a purge can return its space. */
export async function rotateStones(db: Database, logId: number, eager: boolean): Promise<Rotation> {
  const statement = `SELECT tidemark.rotate_stones(${BigInt(logId)}, ${eager === true}) AS rotation`;
  return (await commitAtOnce<{ rotation: Rotation }>(db, statement)).rotation;
}

export async function renewStatistics(db: Database, logId: number): Promise<void> {
  await commitAtOnce(db, `SELECT tidemark.renew_statistics(${BigInt(logId)})`);
}

/** One bounded background step on a log: rotation, then a purge step, each in a transaction of its own. */
export async function purgeStep(db: Database, logId: number): Promise<PurgeStep> {
  const id = BigInt(logId);
  const { taken } = await commitAtOnce<{ taken: boolean }>(
    db,
    `SELECT tidemark.has_live_run(${id}) AS taken`,
  );
  if (taken) return BUSY;
  await commitAtOnce(db, `SELECT tidemark.rotate_stones(${id}, false, tidemark.purge_is_due(${id}))`);
  const statement = `SELECT status, row_count AS rows, more FROM tidemark.background_step(${id})`;
  const step = (await throttled<PurgeStep>(db, logId, statement)) ?? BUSY;
  if (step.rows > 0 && !step.more) await renewStatistics(db, logId);
  return step;
}
