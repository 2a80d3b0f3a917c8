import { sql } from "drizzle-orm";
import { loadModule } from "libpg-query";
import type { Executor } from "../database/connect";
import { change } from "../database/recording";
import { describeError } from "../errors";
import { rebuildObjects } from "./emit/complete";
import type { Target } from "./emit/definitions";
import { Emitter } from "./emit/emitter";
import { driverObjects } from "./emit/fast";
import { allLookups, tablesUnder } from "./emit/lookups";
import { type Logs, StepWriter } from "./emit/steps";
import { storeObjects } from "./emit/tables";
import { type Explanation, explainPlan } from "./explain";
import type { ColumnType } from "./facts";
import { inputsFirst, isPolled, type Operator } from "./operators";
import { planView } from "./plan/plan-view";
import { withSortColumns } from "./plan/sort-columns";
import { checkRoundTrip } from "./probe/check-round-trip";
import { describeColumns } from "./probe/describe-columns";
import { describeDefinition } from "./probe/describe-definition";
import { probeTypes } from "./probe/probe-types";
import { realTimeObjects } from "./real-time/live-view";
import { UnwrittenEmitter } from "./real-time/unwritten";
import { parseSelect, printSelect } from "./syntax/text";
import { Unsupported } from "./unsupported";

/** Statements that lock no table, and those that follow once the logs exist. */
export interface Objects {
  objects: string[];
  drivers(logs: Logs): string[];
}

export interface FastPlan extends Objects {
  explanation: Explanation;
  /** The columns that each table's log must hold, by table name. */
  loggedColumns: Map<string, string[]>;
  /** The tables that a fast refresh reads besides their logs. */
  searchedTables: Set<string>;
  changesUnlogged: boolean;
  /** What a real-time view needs besides. */
  realTime(): Objects;
}

/** The view that gives the result's rows: the definition, with any columns that only its ORDER BY needs. */
export interface Source {
  view: string;
  types: ColumnType[];
  orderBy: string | null;
}

export async function createSource(tx: Executor, { prefix }: Target): Promise<Source> {
  await loadModule();
  const definition = `tidemark.${prefix}_definition`;
  const [row] = await tx.execute<{ text: string }>(
    sql`SELECT pg_get_viewdef(${definition}::regclass) AS text`,
  );
  const { select, addedColumns, orderBy } = withSortColumns(parseSelect(row?.text ?? ""));
  let source = { view: definition, orderBy };
  if (addedColumns > 0) {
    const view = `tidemark.${prefix}_sorted`;
    const created = await attempt(tx, (trial) =>
      change(trial, sql.raw(`CREATE OR REPLACE VIEW ${view} AS ${printSelect(select)}`)),
    );
    source = typeof created === "string" ? { view: definition, orderBy: null } : { view, orderBy };
  }
  return { ...source, types: await describeColumns(tx, [source.view]) };
}

/** Runs `work` in a savepoint. If the plan is at fault, and not the connection or a lock, returns the reason. */
export async function attempt<Result extends object>(
  tx: Executor,
  work: (tx: Executor) => Promise<Result>,
): Promise<Result | string> {
  try {
    return await tx.transaction(work);
  } catch (error) {
    if (error instanceof Unsupported) return error.message;
    if (error instanceof RangeError) return "it is nested too deeply to plan";
    const { code, message } = describeError(error);
    if (/^(42|0A|22|54)/.test(code)) return `PostgreSQL refused its fast plan: ${message}`;
    throw error;
  }
}

export function loggedColumnsOf(operators: Operator[]): Map<string, string[]> {
  const loggedColumns = new Map<string, string[]>();
  for (const scan of operators.filter((operator) => operator.kind === "scan")) {
    const names = [
      ...(loggedColumns.get(scan.table.sqlName) ?? []),
      ...scan.columns.flatMap((id) => scan.names[id] ?? []),
    ];
    loggedColumns.set(scan.table.sqlName, [...new Set(names)]);
  }
  return loggedColumns;
}

/** Plans, probes and emits. Throws Unsupported for a query that can only be refreshed completely. */
export async function compile(tx: Executor, target: Target, source: Source): Promise<FastPlan> {
  const facts = await describeDefinition(tx, source.view);
  const root = planView(facts, parseSelect(facts.text));
  await checkRoundTrip(tx, target.prefix, facts.relations);
  const types = await probeTypes(tx, target.prefix, root);
  const emitter = new Emitter(root, types, target.prefix, source.types);
  emitter.maintain(root);
  const steps = new StepWriter(target.prefix, emitter.program);

  const operators = inputsFirst(root);
  return {
    explanation: explainPlan(emitter),
    loggedColumns: loggedColumnsOf(operators),
    searchedTables: new Set(allLookups(emitter).flatMap(({ searched }) => tablesUnder(searched))),
    changesUnlogged: isPolled(root),
    objects: [...storeObjects(emitter), ...rebuildObjects(target, emitter), ...steps.objects()],
    drivers: (logs) => driverObjects(target, steps, logs),
    realTime: () =>
      realTimeObjects(
        target,
        source,
        facts,
        emitter,
        new UnwrittenEmitter(root, types, target.prefix, source.types),
      ),
  };
}
