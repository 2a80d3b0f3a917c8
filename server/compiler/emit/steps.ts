import { quoteLiteral } from "../../database/quote";
import type { Scan } from "../operators";
import { required } from "../syntax/tree";
import { alikeGroups, netRows } from "./condense";
import { columnDefinitions } from "./definitions";
import { names } from "./fields";
import { fill, type Notes } from "./notes";
import type { Batch, Program, Step } from "./program";
import { list } from "./render";

/** Where the columns of one table are logged. */
export interface LogBinding {
  logId: number;
  /** The log's column for each of the table's. */
  columns: Map<string, string>;
}

/** By table name. */
export type Logs = Map<string, LogBinding>;

/** The settings of a function that runs steps. */
export const PLANNING = {
  // Each step chooses its own, which this undoes when the function returns.
  plan_cache_mode: "auto",
  // Past these limits a delta would be joined last, to a join of whole tables.
  join_collapse_limit: "30",
  from_collapse_limit: "30",
  // A delta's lookups share index and heap pages, mostly cached. At the default of 4, a few thousand lose to a scan.
  random_page_cost: "1.1",
};

/** What steps need declared, beside their batches and the position `since`. */
export const STEP_VARIABLES = [
  "sought record; consumed smallint[]; bound tidemark.log_position; planning text;",
  "log_rows bigint; inserts bigint; net_rows bigint; is_doubtful boolean;",
];

/** Up to this many rows, a step that reads no table of the user's is as well served by a plan made earlier. */
const FEW_ROWS = 100;

/** A plan made for this run has each batch and position as a constant. */
const planFor = (mayKeepPlan: string): string =>
  `planning := set_config('plan_cache_mode', CASE WHEN ${mayKeepPlan} THEN 'force_generic_plan' ELSE 'force_custom_plan' END, true);`;

export const logOf = (logs: Logs, scan: Scan): LogBinding => required(logs.get(scan.table.sqlName));

export function seekLog({ logId }: LogBinding): string {
  return `${planFor("true")}
  sought := tidemark.seek_log(${logId}, since);
  consumed := sought.consumed;
  bound := sought.bound;
  ${planFor("false")}`;
}

/** A scan's changes as they were logged. It follows seekLog(). */
export function pendingRows(scan: Scan, log: LogBinding, consumed = "consumed", bound = "bound"): string {
  const logged = scan.columns.map((id) => `${log.columns.get(required(scan.names[id]))} AS ${id}`);
  return `SELECT ${list(logged, "weight AS w", "op", scan.table.isPartitioned ? "partition" : [])} FROM tidemark.log_${log.logId}
    WHERE stone <> ALL (${consumed}) AND tidemark.is_pending(xid, seq, ${bound})`;
}

const hasRows = (batch: Batch): string => `cardinality(${batch.name}) > 0`;
const shapeOf = (batch: Batch): string => list(columnDefinitions(batch.fields));

/** A program as SQL: a function for each computing step, and the PL/pgSQL that runs each step. */
export class StepWriter {
  /** Batches with the same columns share a row type. */
  private readonly shapes: string[];

  constructor(
    readonly prefix: string,
    readonly program: Program,
  ) {
    this.shapes = [...new Set(program.steps.flatMap((step) => ("batch" in step ? shapeOf(step.batch) : [])))];
  }

  typeOf(batch: Batch): string {
    return `tidemark.${this.prefix}_row${this.shapes.indexOf(shapeOf(batch)) + 1}`;
  }

  declaration(batch: Batch): string {
    return `${batch.name} ${this.typeOf(batch)}[] := '{}';`;
  }

  /** Everything that names a user's object is in these, as BEGIN ATOMIC bodies, which follow renames. */
  objects(): string[] {
    const types = this.shapes.map(
      (columns, index) => `CREATE TYPE tidemark.${this.prefix}_row${index + 1} AS (${columns})`,
    );
    const functions = this.program.steps.flatMap((step) => {
      if (step.kind !== "compute") return [];
      const parameters = step.inputs.map((input) => `${input.name} ${this.typeOf(input)}[]`);
      const returned = step.batch.fields.map(({ name, type }) => `${name}::${type}`);
      return `CREATE FUNCTION tidemark.${this.prefix}_${step.batch.name}(${list(parameters)})
      RETURNS SETOF ${this.typeOf(step.batch)} LANGUAGE sql STABLE
      BEGIN ATOMIC SELECT ${list(returned)} FROM (${step.query}) step; END`;
    });
    return [...types, ...functions];
  }

  statement(step: Step, logs: Logs, notes: Notes): string {
    if (step.kind === "read") return this.readLog(step.batch, step.scan, logOf(logs, step.scan), notes);
    if (step.kind === "write") {
      const columns = quoteLiteral(list(step.store.fields.map(({ column }) => column)));
      const [changes] = step.inputs;
      const write = `PERFORM tidemark.write_changes(${quoteLiteral(step.store.table)}, ${columns}, ${changes.name});`;
      return `IF ${hasRows(changes)} THEN ${notes.timed(write, `write ${changes.name} to ${step.store.table}`, changes)} END IF;`;
    }
    const { batch, inputs, needsAll, always } = step;
    const inputNames = inputs.map(({ name }) => name);
    const query = (given: string[]): string =>
      `SELECT r FROM tidemark.${this.prefix}_${batch.name}(${given.join(", ")}) r`;
    const readsTables = always || logs.keys().some((table) => step.query.includes(table));
    const rowCount = inputNames.map((name) => `cardinality(${name})`).join(" + ") || "0";
    const call = notes.timed(
      `${planFor(readsTables ? "false" : `${rowCount} <= ${FEW_ROWS}`)}
  ${(readsTables ? notes.bounded : fill)(batch, query(inputNames))}`,
      `${batch.name}: compute from ${list(inputNames) || "what is not logged"}`,
      batch,
      `format(${list(quoteLiteral(query(inputs.map(() => "%L"))), inputNames)})`,
    );
    if (needsAll.length > 0)
      return `IF ${needsAll.map(hasRows).join(" AND ")} THEN ${call} ELSE ${batch.name} := ${inputs[0]?.name}; END IF;`;
    return always ? call : `IF ${inputs.map(hasRows).join(" OR ") || "false"} THEN ${call} END IF;`;
  }

  /** Counts the log's rows in the same pass that condenses them. */
  private readLog(batch: Batch, scan: Scan, log: LogBinding, notes: Notes): string {
    const fields = batch.fields.slice(0, -1);
    const isStray = `partition NOT IN (SELECT relid::oid FROM pg_partition_tree(tidemark.log_base_table(${log.logId})))`;
    const tallies = [
      "count(*) AS n",
      "count(*) FILTER (WHERE op = 'I') AS added",
      `count(*) FILTER (WHERE w = 0${scan.table.isPartitioned ? ` OR ${isStray}` : ""}) AS doubts`,
    ];
    const groups = (...position: string[]): string =>
      alikeGroups(fields, pendingRows(scan, log, ...position), tallies);
    const read = `WITH groups AS MATERIALIZED (${groups()})
  SELECT ARRAY(SELECT ROW(${list(names(batch.fields))})::${this.typeOf(batch)} FROM (${netRows(fields, "TABLE groups")}) d),
    coalesce(sum(n), 0), coalesce(sum(added), 0), coalesce(sum(w), 0), sum(doubts) > 0
  INTO ${batch.name}, log_rows, inserts, net_rows, is_doubtful FROM groups;`;
    const label = `${batch.name}: read and condense the log of ${scan.table.sqlName}`;
    const isOnlyLog = this.program.steps.filter(({ kind }) => kind === "read").length === 1;
    return `IF ${isOnlyLog ? "true" : `tidemark.may_be_pending(${log.logId}, since)`} THEN
    ${seekLog(log)}
    ${notes.timed(read, label, batch, `${quoteLiteral(groups("$1", "$2"))}, consumed, bound`)}
  ELSE
    log_rows := 0; inserts := 0; net_rows := 0; is_doubtful := false;
  END IF;
  ${planFor("true")}
  ${notes.read(log.logId, batch)}`;
  }
}
