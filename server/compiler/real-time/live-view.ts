import { quoteLiteral } from "../../database/quote";
import type { Objects, Source } from "../compile";
import { columnDefinitions, type Target } from "../emit/definitions";
import type { Emitter } from "../emit/emitter";
import { names, WEIGHT } from "../emit/fields";
import type { Batch } from "../emit/program";
import { list, unionAll } from "../emit/render";
import { type Logs, logOf, pendingRows, StepWriter, seekLog } from "../emit/steps";
import type { DefinitionFacts } from "../facts";
import type { Scan } from "../operators";
import { planMerge } from "./merge";
import { ADDS_ROW, changesFunction, REMOVES_ROW, readerFunction, type UnwrittenEmitter } from "./unwritten";

interface LivePlan {
  emitter: Emitter;
  facts: DefinitionFacts;
  /** A fast refresh that writes nothing, and its changes to the result. */
  steps: StepWriter;
  result: Batch;
}

const KEY = "(SELECT key FROM tidemark.read_key)";

const outputsOf = ({ types }: Source): string[] => types.map((_, index) => `o${index + 1}`);
const whenWay = (...ways: string[]): string =>
  `(SELECT way IN (${list(ways.map(quoteLiteral))}) FROM chosen)`;

/**
 * A reader's filter reaches the stored rows, and so their indexes, but must not fail on one that is gone. PostgreSQL
 * runs cheaper conditions first and a view's own first among equals, so each `test` may have only one operator.
 */
const leaveOut = (way: string, test: string): string =>
  `CASE WHEN ${whenWay(way)} THEN NOT (${test}) ELSE true END`;

/** Runs the query under the view's settings and with its owner's rights. No filter reaches inside. */
function queryFunction(target: Target, source: Source): { object: string; rows: string } {
  const name = `tidemark.${target.prefix}_read_query`;
  return {
    object: readerFunction(
      target,
      `${name}(key uuid)`,
      source.view,
      [],
      `RETURN QUERY TABLE ${source.view};`,
    ),
    rows: `SELECT * FROM ${name}(${KEY}) q (${list(outputsOf(source))})`,
  };
}

/** The fence keeps the query from being planned, but a reader still locks its tables before taking a snapshot. */
const lockingOnly = (source: Source): string => `SELECT * FROM (TABLE ${source.view} OFFSET 0) q WHERE false`;

function liveView({ prefix }: Target, source: Source, query: string): string {
  return `CREATE OR REPLACE VIEW tidemark.${prefix}_live (${list(outputsOf(source))}) AS ${query}`;
}

/** For a view with no fast plan, which has no log to say that its stored rows are current. */
export function queryOnlyObjects(target: Target, source: Source): string[] {
  const { object, rows } = queryFunction(target, source);
  return [object, liveView(target, source, unionAll([rows, lockingOnly(source)]))];
}

/**
 * A function returns each log's rows, because only there are consumed stones pruned before they are locked.
 * Its body is kept as text, so it must not name a user's type, which may be renamed.
 */
function logObjects(target: Target, emitter: Emitter, scan: Scan, name: string, logs: Logs): string[] {
  const type = `tidemark.${target.prefix}_live_${name}`;
  const fields = [...emitter.fields(scan.columns), WEIGHT];
  const log = logOf(logs, scan);
  return [
    `CREATE TYPE ${type} AS (${list(columnDefinitions(fields))})`,
    readerFunction(
      target,
      `tidemark.${target.prefix}_read_${name}(key uuid)`,
      type,
      [],
      `${seekLog(log)}
  RETURN QUERY SELECT (ROW(${list(names(fields))})::${type}).* FROM (${pendingRows(scan, log)}) l;`,
    ),
  ];
}

/**
 * The view behind a real-time view: a branch for each answer of tidemark.way_to_read(), and the objects that
 * those read. Branches that see rows which the view does not show are security barriers.
 */
function liveObjects(target: Target, source: Source, plan: LivePlan, logs: Logs): string[] {
  const { prefix, viewId, pinnedSettings } = target;
  const { emitter, facts } = plan;
  const outputs = list(outputsOf(source));
  const changes = (mayFail: string): string =>
    `changes AS MATERIALIZED (SELECT * FROM tidemark.${prefix}_read_changes(${KEY}, ${mayFail}))`;
  const barrier = (name: string, query: string): string =>
    `CREATE VIEW tidemark.${prefix}_live_${name} (${outputs}) WITH (security_barrier) AS ${query}`;
  const logRows = (name: string): string => `tidemark.${prefix}_read_${name}(${KEY})`;

  const pinned = queryFunction(target, source);
  const objects = [pinned.object, changesFunction(target, plan.steps, plan.result, logs)];
  const branches = [
    `SELECT * FROM (SELECT ${outputs} FROM changes WHERE ${ADDS_ROW} AND shown OFFSET 0) added WHERE ${whenWay("delta")}`,
    `${pinned.rows} WHERE ${whenWay("pinned query")}`,
  ];
  const removed = [leaveOut("delta", `ctid IN (SELECT tid FROM changes WHERE ${REMOVES_ROW})`)];

  const runsAsReader = facts.routines.every((routine) => routine.isSameForAnyCaller);
  // Text that is read as a time can make the plan give up, which only a function can recover from.
  const merge = runsAsReader && facts.timesFromText.length === 0 ? planMerge(emitter, prefix) : undefined;
  if (runsAsReader) {
    objects.push(barrier("query", `TABLE ${source.view}`));
    branches.push(`SELECT * FROM tidemark.${prefix}_live_query WHERE ${whenWay("query")}`);
  } else {
    branches.push(lockingOnly(source));
  }
  if (merge) {
    const named = [...merge.pending.values()].map((name) => `${name} AS (SELECT * FROM ${logRows(name)})`);
    const typed = emitter.root.columns.map(
      (id, index) => `${id}::${source.types[index]?.type} ${source.types[index]?.collate}`,
    );
    objects.push(
      ...[...merge.pending].flatMap(([scan, name]) => logObjects(target, emitter, scan, name, logs)),
      ...(merge.removals ?? []).flatMap((each) => each.objects),
      barrier("merge", `WITH ${list(named, changes("false"))} SELECT ${list(typed)} FROM (${merge.query}) m`),
    );
    branches.push(`SELECT * FROM tidemark.${prefix}_live_merge WHERE ${whenWay("merge")}`);
    for (const { log, mayHit } of merge.removals ?? []) removed.push(leaveOut("merge", mayHit(logRows(log))));
  }
  const stored = `SELECT ${outputs} FROM tidemark.${prefix}_result
    WHERE ${whenWay("stored", "delta", ...(merge?.removals ? ["merge"] : []))} AND shown AND ${removed.join(" AND ")}`;

  const settings = quoteLiteral(JSON.stringify(facts.readsSettings ? pinnedSettings : {}));
  const mergedLogs = [...(merge?.pending.keys() ?? [])].map((scan) => `${logOf(logs, scan).logId}`);
  const way = `tidemark.way_to_read(${KEY}, ${viewId}, tidemark.suspend_jit(), ${runsAsReader ? settings : "NULL"},
    ARRAY[${list(mergedLogs)}]::int[], ${merge?.mostRemoved ?? "NULL"})`;
  return [
    ...objects,
    liveView(
      target,
      source,
      `WITH ${changes("true")}, chosen AS MATERIALIZED (
        SELECT CASE WHEN way <> 'delta' THEN way WHEN EXISTS (SELECT FROM changes WHERE action = 'failed') THEN 'pinned query' ELSE way END AS way
        FROM ${way} AS way)
      ${unionAll([stored, ...branches])}`,
    ),
  ];
}

export function realTimeObjects(
  target: Target,
  source: Source,
  facts: DefinitionFacts,
  emitter: Emitter,
  unwritten: UnwrittenEmitter,
): Objects {
  const result = unwritten.maintain(unwritten.root);
  const steps = new StepWriter(`${target.prefix}_live`, unwritten.program);
  return {
    objects: steps.objects(),
    drivers: (logs) => liveObjects(target, source, { emitter, facts, steps, result }, logs),
  };
}
