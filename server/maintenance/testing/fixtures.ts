import pino, { type Logger } from "pino";
import { onTestFinished } from "vitest";
import type { TestDatabase } from "../../testing/database";
import type { Context } from "../context";
import { ProblemLog } from "../problem-log";
import { type Job, repeat } from "../repeat";
import type { RoundLog } from "../rounds/round-log";
import type { Task } from "../rounds/task";
import { type TickResult, tick } from "../rounds/tick";
import type { ManualClock } from "./manual-clock";

export interface CapturedLog {
  logger: Logger;
  lines: string[];
}

export function captureLog(): CapturedLog {
  const lines: string[] = [];
  return { lines, logger: pino({}, { write: (line) => lines.push(JSON.parse(line).msg) }) };
}

/** Repeats one job until the test ends or `stop` is called. */
export function startJob(
  base: Context,
  makeJob: (context: Context, problems: ProblemLog) => Job,
): { lines: string[]; stop(): Promise<void> } {
  const stopping = new AbortController();
  const context = { ...base, signal: stopping.signal };
  const { logger, lines } = captureLog();
  const problems = new ProblemLog(logger);
  const ended = repeat(context, problems, makeJob(context, problems));
  const stop = (): Promise<void> => {
    stopping.abort();
    return ended;
  };
  onTestFinished(stop);
  return { lines, stop };
}

export interface Ticker {
  tick(): Promise<TickResult>;
  finishRound(): Promise<RoundLog>;
}

/** Ticks a task by hand. Every tick is due. */
export function ticker({ db }: TestDatabase, clock: ManualClock, task: Task): Ticker {
  const tickOnce = async (): Promise<TickResult> => {
    const result = await tick({ db, clock }, task, { gapMs: () => 0, maxRetries: Infinity });
    if (!result) throw new Error("Somebody else holds the task.");
    return result;
  };
  const finishRound = async (): Promise<RoundLog> => (await tickOnce()).log ?? finishRound();
  return { tick: tickOnce, finishRound };
}

/** Catalog rows alone, with ids from 1: retention needs no more, and a thousand real views take minutes. */
export async function addViewRows({ run }: TestDatabase, count: number): Promise<void> {
  await run(`
    INSERT INTO tidemark.mviews (relation, created_name, query, refresh_method)
    SELECT 0, 'public.v' || n, 'SELECT', 'complete' FROM generate_series(1, ${count}) AS n`);
}

export async function addHistory(
  { run }: TestDatabase,
  viewId: number,
  records: number,
  age: string,
): Promise<void> {
  await run(`
    INSERT INTO tidemark.refresh_stats (view_id, started_at, method)
    SELECT ${viewId}, now() - interval '${age}', 'fast' FROM generate_series(1, ${records})`);
}

/** Records by view id. */
export function historySizes({ value }: TestDatabase): Promise<unknown> {
  return value(`
    SELECT coalesce(json_object_agg(view_id, records), '{}')
    FROM (SELECT view_id, count(*) AS records FROM tidemark.refresh_stats GROUP BY 1) AS sizes`);
}

/** Makes every DELETE from a table fail, for the rows that match a condition on OLD. */
export async function forbidDeletes({ run }: TestDatabase, table: string, condition = "true"): Promise<void> {
  await run(`
    CREATE FUNCTION forbid() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'kept for audit'; END$$;
    CREATE TRIGGER forbid BEFORE DELETE ON ${table} FOR EACH ROW WHEN (${condition}) EXECUTE FUNCTION forbid()`);
}
