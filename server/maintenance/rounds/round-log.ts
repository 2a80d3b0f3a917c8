import { and, eq, lte } from "drizzle-orm";
import { rounds } from "../../catalog/schema/maintenance";
import type { Executor } from "../../database/connect";
import type { Progress } from "./progress";
import type { TaskName } from "./task";

type RoundRow = typeof rounds.$inferSelect;

/** A row of tidemark.rounds, with its times as ISO strings. */
export type RoundLog = Omit<RoundRow, "startedAt" | "finishedAt"> & { startedAt: string; finishedAt: string };

/** Per task: about a week of log purge rounds, and a year of statistics rounds. */
const ROUNDS_KEPT = 10_000;

export async function writeRoundLog(tx: Executor, progress: Progress, now: number): Promise<void> {
  const finishedAt = new Date(now);
  const startedAt = progress.startedAt ?? finishedAt;
  await tx.insert(rounds).values({
    ...progress,
    status: progress.state === "fail" ? "fail" : "success",
    startedAt,
    finishedAt,
    costMs: now - startedAt.getTime(),
  });
  await tx
    .delete(rounds)
    .where(and(eq(rounds.task, progress.task), lte(rounds.round, progress.round - ROUNDS_KEPT)));
}

export async function readRoundLog(
  db: Executor,
  task: TaskName,
  round: number,
): Promise<RoundLog | undefined> {
  const [row] = await db
    .select()
    .from(rounds)
    .where(and(eq(rounds.task, task), eq(rounds.round, round)));
  return row && { ...row, startedAt: row.startedAt.toISOString(), finishedAt: row.finishedAt.toISOString() };
}
