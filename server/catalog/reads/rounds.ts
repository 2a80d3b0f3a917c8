import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import type { RoundLog } from "../../maintenance/rounds/round-log";
import type { TaskName } from "../../maintenance/rounds/task";
import { type Page, type PageRequest, readPage } from "./paging";

/** A task's round under way or, between rounds, its next one. */
export interface TaskState {
  task: TaskName;
  round: number;
  isRunning: boolean;
  state: "prepare" | "purge" | "success" | "fail";
  retries: number;
  fetchedViews: number;
  purgedViews: number;
  purgedRows: number;
  lastTickAt: string | null;
  tickedSecondsAgo: number | null;
}

export interface RoundsRequest extends PageRequest {
  task: TaskName;
  show?: "all" | "errors";
}

const ROUNDS_CHARTED = 60;

function pageOfRounds(db: Executor, request: RoundsRequest, pageSize: number): Promise<Page<RoundLog>> {
  const ofTask = sql`tidemark.rounds WHERE task = ${request.task}::text`;
  const wanted = request.show === "errors" ? sql`(status = 'fail' OR error_code IS NOT NULL)` : sql`true`;
  return readPage(db, request, {
    from: sql`(SELECT round AS id FROM ${ofTask} AND ${wanted}) AS wanted`,
    order: sql`id DESC`,
    row: sql`SELECT task, round, status, started_at AS "startedAt", finished_at AS "finishedAt", cost_ms AS "costMs",
                    prepare_cost_ms AS "prepareCostMs", purge_cost_ms AS "purgeCostMs",
                    fetched_views AS "fetchedViews", purged_views AS "purgedViews", failed_views AS "failedViews",
                    purged_rows AS "purgedRows", error_code AS "errorCode", error_message AS "errorMessage"
             FROM ${ofTask} AND round = listed.id`,
    pageSize,
    isHistory: true,
  });
}

export function listRounds(db: Executor, request: RoundsRequest): Promise<Page<RoundLog>> {
  return pageOfRounds(db, request, 15);
}

/** Oldest first. */
export async function recentRounds(db: Executor, task: TaskName): Promise<RoundLog[]> {
  return (await pageOfRounds(db, { task }, ROUNDS_CHARTED)).rows.reverse();
}

export function listTasks(db: Executor): Promise<TaskState[]> {
  return queryRows<TaskState>(
    db,
    sql`SELECT task, round, started_at IS NOT NULL AS "isRunning", state, retries, fetched_views AS "fetchedViews",
               purged_views AS "purgedViews", purged_rows AS "purgedRows", last_tick_at AS "lastTickAt",
               extract(epoch FROM now() - last_tick_at) AS "tickedSecondsAgo"
        FROM tidemark.tasks ORDER BY task`,
  );
}
