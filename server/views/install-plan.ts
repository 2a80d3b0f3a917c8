import { eq, sql } from "drizzle-orm";
import { readInstallFiles } from "../catalog/read-install-files";
import { mviews } from "../catalog/schema/views";
import { attempt, compile, type FastPlan, type Source } from "../compiler/compile";
import { refillObjects } from "../compiler/emit/complete";
import type { Target } from "../compiler/emit/definitions";
import type { LogBinding, Logs } from "../compiler/emit/steps";
import { type Explanation, explainComplete } from "../compiler/explain";
import { queryOnlyObjects } from "../compiler/real-time/live-view";
import { type Executor, queryRow } from "../database/connect";
import { change, recordings } from "../database/recording";
import { TidemarkError } from "../errors";

export type RefreshMethod = "fast" | "force" | "complete";

export const CREATED_COMPLETE = "its refresh method is COMPLETE, so it reads no log";

export function targetOf(viewId: number, pinnedSettings: Record<string, string>): Target {
  return { viewId, prefix: `v${viewId}`, pinnedSettings };
}

export async function runStatements(tx: Executor, statements: string[]): Promise<void> {
  await change(tx, sql.raw(statements.join(";\n")));
}

/** Compiles a view and creates what locks no table. Returns the reason if it can have no fast plan. */
export function tryFastPlan(tx: Executor, target: Target, source: Source): Promise<FastPlan | string> {
  return attempt(tx, async (trial) => {
    const plan = await compile(trial, target, source);
    await runStatements(trial, plan.objects);
    return plan;
  });
}

export function notFast(reason: string): TidemarkError {
  return new TidemarkError(
    "not_fast",
    `The view cannot be refreshed fast: ${reason}.`,
    "Change that, or use refresh method FORCE, which refreshes completely where it must.",
  );
}

async function attachLog(
  tx: Executor,
  viewId: number,
  table: string,
  names: string[],
  isSearched: boolean,
): Promise<LogBinding> {
  const attach = sql`SELECT log_id::text || log_columns FROM tidemark.attach_reader(
    ${viewId}::int, ${table}::regclass, ARRAY(SELECT json_array_elements_text(${JSON.stringify(names)}::json)),
    ${isSearched}::boolean)`;
  const [logId, ...columns] =
    recordings.getStore()?.lookUp(attach, 1 + names.length) ??
    (await queryRow<{ found: string[] }>(tx, sql`SELECT to_json((${attach})) AS found`)).found;
  return { logId: Number(logId), columns: new Map(names.map((name, index) => [name, `${columns[index]}`])) };
}

export async function connectLogs(
  tx: Executor,
  viewId: number,
  plan: FastPlan,
  drivers: FastPlan["drivers"][],
): Promise<void> {
  const logs: Logs = new Map();
  for (const [table, names] of plan.loggedColumns)
    logs.set(table, await attachLog(tx, viewId, table, names, plan.searchedTables.has(table)));
  const statements = drivers.flatMap((each) => each(logs));
  // Printing a script must hold up no writer, so its logs are not made here, and nor is what reads them.
  const recording = recordings.getStore();
  if (recording) recording.steps.push(statements.join(";\n"));
  else await runStatements(tx, statements);
}

/** Creates the steps of a real-time read, and returns what will run them. */
export async function prepareReads(tx: Executor, plan: FastPlan): Promise<FastPlan["drivers"]> {
  const { objects, drivers } = plan.realTime();
  await runStatements(tx, objects);
  return drivers;
}

export async function settleRights(
  tx: Executor,
  { viewId, prefix }: Target,
  realTime: boolean,
): Promise<void> {
  await change(tx, sql`SELECT tidemark.make_private(${`${prefix}_`})`);
  if (realTime) await change(tx, sql`SELECT tidemark.open_reads(${viewId}::int)`);
}

/**
 * Gives a view that has a definition and a result table everything that refreshes it. Logs come last,
 * because writers wait from then until the transaction ends.
 */
export async function installPlan(
  tx: Executor,
  target: Target,
  source: Source,
  method: RefreshMethod,
): Promise<Explanation> {
  const { viewId, prefix } = target;
  const [{ realTime } = {}] = await tx
    .select({ realTime: mviews.realTime })
    .from(mviews)
    .where(eq(mviews.id, viewId));
  const plan = method === "complete" && !realTime ? CREATED_COMPLETE : await tryFastPlan(tx, target, source);
  const isFast = typeof plan !== "string";
  if (!isFast && method === "fast") throw notFast(plan);
  await runStatements(tx, refillObjects(target, source.view, source.types));

  const definition = sql`${`tidemark.${prefix}_definition`}::regclass`;
  await change(
    tx,
    tx
      .update(mviews)
      .set({
        completeOnlyReason: isFast ? null : plan,
        logsRead: isFast ? plan.loggedColumns.size : 0,
        changesUnlogged: isFast && plan.changesUnlogged,
        compiledBy: readInstallFiles().routinesHash,
        compiledShape: sql`tidemark.view_shape(${definition}, tidemark.view_sources(${definition}))`,
      })
      .where(eq(mviews.id, viewId)),
  );
  if (isFast)
    await connectLogs(
      tx,
      viewId,
      plan,
      realTime ? [plan.drivers, await prepareReads(tx, plan)] : [plan.drivers],
    );
  else if (realTime) await runStatements(tx, queryOnlyObjects(target, source));
  await settleRights(tx, target, realTime === true);
  return isFast ? plan.explanation : explainComplete(plan);
}
