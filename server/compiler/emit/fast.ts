import { quoteLiteral } from "../../database/quote";
import type { Scan } from "../operators";
import { required } from "../syntax/tree";
import { atOneSnapshot, columnDefinitions, settingClauses, type Target } from "./definitions";
import { condense, names } from "./fields";
import { NOTE_VARIABLES, noted } from "./notes";
import type { Batch, Program, Step } from "./program";
import { list } from "./render";

/** Where the columns of one table are logged. */
export interface LogBinding {
  logId: number;
  /** The log's column for each of the table's. */
  columns: Map<string, string>;
}

const PLANNING = {
  // Makes each batch a constant to the planner.
  plan_cache_mode: "force_custom_plan",
  // Past these limits a delta would be joined last, to a join of whole tables.
  join_collapse_limit: "30",
  from_collapse_limit: "30",
};

/** Batches with the same columns share a row type. */
function rowTypes({ prefix }: Target, program: Program): { definitions: string[]; of(batch: Batch): string } {
  const shape = (batch: Batch): string => list(columnDefinitions(batch.fields));
  const shapes = [...new Set(program.steps.flatMap((step) => ("batch" in step ? shape(step.batch) : [])))];
  return {
    definitions: shapes.map(
      (columns, index) => `CREATE TYPE tidemark.${prefix}_row${index + 1} AS (${columns})`,
    ),
    of: (batch) => `tidemark.${prefix}_row${shapes.indexOf(shape(batch)) + 1}`,
  };
}

/** Everything that names a user's object is in these, as BEGIN ATOMIC bodies, which follow renames. */
export function stepObjects(target: Target, program: Program): string[] {
  const types = rowTypes(target, program);
  const functions = program.steps.flatMap((step) => {
    if (step.kind !== "compute") return [];
    const parameters = step.inputs.map((input) => `${input.name} ${types.of(input)}[]`);
    const returned = step.batch.fields.map(({ name, type }) => `${name}::${type}`);
    return `CREATE FUNCTION tidemark.${target.prefix}_${step.batch.name}(${list(parameters)})
      RETURNS SETOF ${types.of(step.batch)} LANGUAGE sql STABLE
      BEGIN ATOMIC SELECT ${list(returned)} FROM (${step.query}) step; END`;
  });
  return [...types.definitions, ...functions];
}

const hasRows = (batch: Batch): string => `cardinality(${batch.name}) > 0`;

function readLog(batch: Batch, type: string, scan: Scan, { logId, columns }: LogBinding): string {
  const logged = scan.columns.map((id) => `${columns.get(required(scan.names[id]))} AS ${id}`);
  const changes = (consumed: string, since: string): string =>
    condense(
      batch.fields.slice(0, -1),
      `SELECT ${list(logged, "weight AS w")} FROM tidemark.log_${logId}
    WHERE stone <> ALL (${consumed}) AND tidemark.is_pending(xid, seq, ${since})`,
    );
  const read = `${batch.name} := ARRAY(SELECT ROW(${list(names(batch.fields))})::${type} FROM (${changes("consumed", "bound")}) d);`;
  const label = `${batch.name}: read and condense the log of ${scan.table.sqlName}`;
  return `consumed := tidemark.consumed_stones(${logId}, since);
  bound := tidemark.in_log(${logId}, since);
  ${noted(read, label, batch, `${quoteLiteral(changes("$1", "$2"))}, consumed, bound`)}
  PERFORM tidemark.note_condensed(${logId}, cardinality(${batch.name}));`;
}

/** A STABLE function cannot see writes made after it began, so a stage ends with each write to a store. */
function stagesOf(program: Program): Step[][] {
  const stages: Step[][] = [[]];
  for (const step of program.steps) {
    stages.at(-1)?.push(step);
    if (step.kind === "write") stages.push([]);
  }
  return stages.filter((stage) => stage.length > 0);
}

const madeIn = (stage: Step[]): Batch[] => stage.flatMap((step) => ("batch" in step ? step.batch : []));
const readIn = (stage: Step[]): Batch[] =>
  stage.flatMap((step) => [...step.inputs, ...(step.kind === "compute" ? step.needsAll : [])]);

/** The functions that run the steps, and the rule that runs those. `logs` is keyed by table name. */
export function driverObjects(target: Target, program: Program, logs: Map<string, LogBinding>): string[] {
  const { prefix, viewId } = target;
  const types = rowTypes(target, program);
  const run = (step: Step): string => {
    if (step.kind === "read")
      return readLog(
        step.batch,
        types.of(step.batch),
        step.scan,
        required(logs.get(step.scan.table.sqlName)),
      );
    if (step.kind === "write") {
      const columns = quoteLiteral(list(step.store.fields.map(({ column }) => column)));
      const [changes] = step.inputs;
      const write = `PERFORM tidemark.write_changes(${quoteLiteral(step.store.table)}, ${columns}, ${changes.name});`;
      return `IF ${hasRows(changes)} THEN ${noted(write, `write ${changes.name} to ${step.store.table}`, changes)} END IF;`;
    }
    const { batch, inputs, needsAll, always } = step;
    const inputNames = inputs.map(({ name }) => name);
    const query = (given: string[]): string =>
      `SELECT r FROM tidemark.${prefix}_${batch.name}(${given.join(", ")}) r`;
    const call = noted(
      `${batch.name} := ARRAY(${query(inputNames)});`,
      `${batch.name}: compute from ${list(inputNames) || "what is not logged"}`,
      batch,
      `format(${list(quoteLiteral(query(inputs.map(() => "%L"))), inputNames)})`,
    );
    if (needsAll.length > 0)
      return `IF ${needsAll.map(hasRows).join(" AND ")} THEN ${call} ELSE ${batch.name} := ${inputs[0]?.name}; END IF;`;
    return always ? call : `IF ${inputs.map(hasRows).join(" OR ") || "false"} THEN ${call} END IF;`;
  };

  const stages = stagesOf(program);
  const functions = stages.map((stage, index) => {
    const later = readIn(stages.slice(index + 1).flat());
    const inherited = [...new Set(readIn(stage))].filter((batch) => !madeIn(stage).includes(batch));
    // A cursor carries a batch to a later stage without writing it anywhere.
    const cursor = (batch: Batch): string => `handover := 'tidemark_${prefix}_${batch.name}';`;
    const statements = [
      ...(index === 0 ? [`PERFORM tidemark.begin_fast(${viewId}, by_cost);`] : []),
      ...inherited.map(
        (batch) =>
          `${cursor(batch)} FETCH FIRST FROM handover INTO ${batch.name};${later.includes(batch) ? "" : " CLOSE handover;"}`,
      ),
      ...stage.map(run),
      ...madeIn(stage)
        .filter((batch) => later.includes(batch))
        .map((batch) => `${cursor(batch)} OPEN handover SCROLL FOR SELECT ${batch.name};`),
    ];
    const variables = [...inherited, ...madeIn(stage)].map(
      (batch) => `${batch.name} ${types.of(batch)}[] := '{}';`,
    );
    const body = [
      "DECLARE",
      "consumed smallint[];",
      "bound tidemark.log_position;",
      "handover refcursor;",
      ...NOTE_VARIABLES,
      ...variables,
      "BEGIN",
      ...statements,
      "END",
    ];
    return `CREATE FUNCTION tidemark.${prefix}_stage${index + 1}(since tidemark.log_position, by_cost boolean)
      RETURNS void LANGUAGE plpgsql STABLE ${settingClauses(target, PLANNING)} AS ${quoteLiteral(body.join("\n  "))}`;
  });
  const actions = stages.map(
    (_, index) => `SELECT tidemark.${prefix}_stage${index + 1}(NEW.since, NEW.by_cost)`,
  );
  const parameters = "NULL::tidemark.log_position AS since, NULL::boolean AS by_cost";
  return [...functions, ...atOneSnapshot(target, `tidemark.${prefix}_fast`, parameters, actions)];
}
