import { eq } from "drizzle-orm";
import { tasks } from "../../catalog/schema/maintenance";
import type { Executor } from "../../database/connect";
import type { TaskName } from "./task";

/** A task's current round, as tidemark.tasks holds it. */
export type Progress = typeof tasks.$inferSelect;

export function unstartedRound(task: TaskName, round: number): Progress {
  return {
    task,
    round,
    state: "prepare",
    startedAt: null,
    lastTickAt: null,
    queue: [],
    lastFetchedId: 0,
    isLastPage: false,
    steps: 0,
    pauseMs: null,
    retries: 0,
    errorCode: null,
    errorMessage: null,
    prepareCostMs: 0,
    purgeCostMs: 0,
    fetchedViews: 0,
    purgedViews: 0,
    failedViews: 0,
    purgedRows: 0,
  };
}

export async function readProgress(db: Executor, task: TaskName): Promise<Progress> {
  const [progress] = await db.select().from(tasks).where(eq(tasks.task, task));
  return progress ?? unstartedRound(task, 1);
}

export async function saveProgress(tx: Executor, progress: Progress): Promise<void> {
  await tx.insert(tasks).values(progress).onConflictDoUpdate({ target: tasks.task, set: progress });
}
