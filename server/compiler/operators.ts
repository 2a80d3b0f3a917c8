import type { Node, SelectStmt, SortBy } from "libpg-query";
import type { SourceRelation } from "./facts";

/** Unique within a plan, and used as the column's name in generated SQL, which so needs no aliases. */
export type ColumnId = string;

export interface Output {
  id: ColumnId;
  value: Node;
}

export interface SortKey extends Pick<SortBy, "sortby_dir" | "sortby_nulls" | "useOp"> {
  column: ColumnId;
}

interface Shape<Kind> {
  kind: Kind;
  columns: ColumnId[];
}

export interface Scan extends Shape<"scan"> {
  table: SourceRelation;
  names: Record<ColumnId, string>;
}

/** One row with no columns: what a SELECT without FROM reads. */
export type Single = Shape<"single">;

/** Filters, then computes. A column with no entry in `outputs` passes through. */
export interface Project extends Shape<"project"> {
  input: Operator;
  filter: Node[];
  outputs: Output[];
  /** Outputs that call a set-returning function, and so multiply rows even when nobody reads them. */
  multiplying: ColumnId[];
}

/** Joins each row to a function or VALUES list that depends on that row alone. */
export interface Expand extends Shape<"expand"> {
  input: Operator;
  item: Node;
  isOuter: boolean;
  on: Node[];
}

export interface Join extends Shape<"join"> {
  type: "inner" | "left" | "semi" | "anti";
  left: Operator;
  right: Operator;
  on: Node[];
}

/** Adds `flag`, the outcome of comparing each row with a boundary that moves: the one row of another input. */
export interface Threshold extends Shape<"threshold"> {
  input: Operator;
  boundary: Operator;
  boundaryColumn: ColumnId;
  flag: ColumnId;
  test: Node;
  /** A row's outcome turns where the boundary meets this value. */
  searched: Node;
  isEquality: boolean;
  /** If it turns only near there: the intervals from the boundary to the lowest and highest such value. */
  margins?: [Node, Node];
}

export interface Union extends Shape<"union"> {
  /** For each output, a branch gives one of its columns, or a NULL with the type of some other column. */
  branches: { input: Operator; values: Record<ColumnId, ColumnId | { nullLike: ColumnId }> }[];
}

export type AggregateCall = { id: ColumnId } & (
  | { kind: "count rows" }
  /** `dependent` is a column that the keys determine, as a primary key does. */
  | { kind: "count" | "sum" | "avg" | "min" | "max" | "dependent"; argument: ColumnId }
  /** A variance, or with `isRoot` a standard deviation. Of floats it is as good as opaque. */
  | { kind: "spread"; call: Node; argument: ColumnId; isSample: boolean; isRoot: boolean }
  /** Any other aggregate, which can only be computed from the whole group, or from its `distinct` values. */
  | { kind: "opaque"; call: Node; distinct?: { columns: ColumnId[]; isCount: boolean } }
);

export interface Aggregate extends Shape<"aggregate"> {
  input: Operator;
  keys: ColumnId[];
  calls: AggregateCall[];
}

/** A SELECT that can be computed for each value of its keys separately: windows, DISTINCT ON, LIMIT. */
export interface Partition extends Shape<"partition"> {
  label: string;
  input: Operator;
  keys: ColumnId[];
  inputOrder: SortKey[];
  outputs: Output[];
  clauses: Pick<SelectStmt, "distinctClause" | "sortClause" | "limitCount" | "limitOffset" | "limitOption">;
}

export interface ApplySource {
  /** The table name under which the subquery reads it. */
  name: string;
  input: Operator;
  /** A changed row of the source matters only to left rows that meet all of these. */
  touches: Node[];
  /** And first these, which read only the left row, and may keep the others from failing. */
  guards: Node[];
}

/** Runs a subquery for each left row, and adds its columns. */
export interface Apply extends Shape<"apply"> {
  label: string;
  input: Operator;
  subquery: SelectStmt;
  added: ColumnId[];
  /** Whether a left row for which the subquery has no rows is kept. */
  isOuter: boolean;
  sources: ApplySource[];
  /** The subquery reads something that has no log, such as the clock, so every refresh runs it again. */
  isPolled: boolean;
}

/** Keeps a copy of its input, so that reading it again does not reach the base tables. */
export interface Materialize extends Shape<"materialize"> {
  input: Operator;
}

export type StoredOperator = Aggregate | Partition | Apply | Materialize;
export type Operator = Scan | Single | Project | Expand | Join | Threshold | Union | StoredOperator;

export function isStored(operator: Operator): operator is StoredOperator {
  return ["aggregate", "partition", "apply", "materialize"].includes(operator.kind);
}

export function inputsOf(operator: Operator): Operator[] {
  switch (operator.kind) {
    case "scan":
    case "single":
      return [];
    case "join":
      return [operator.left, operator.right];
    case "threshold":
      return [operator.input, operator.boundary];
    case "union":
      return operator.branches.map(({ input }) => input);
    case "apply":
      return [operator.input, ...operator.sources.map(({ input }) => input)];
    default:
      return [operator.input];
  }
}

/** Each operator once, after its inputs. A CTE read twice makes the plan a graph rather than a tree. */
export function inputsFirst(root: Operator): Operator[] {
  const ordered = new Set<Operator>();
  const visit = (operator: Operator): void => {
    if (ordered.has(operator)) return;
    inputsOf(operator).forEach(visit);
    ordered.add(operator);
  };
  visit(root);
  return [...ordered];
}

/** Whether it reads something that changes with no log row. */
export function isPolled(operator: Operator): boolean {
  return inputsFirst(operator).some((each) => each.kind === "apply" && each.isPolled);
}

export function canChange(operator: Operator): boolean {
  return isPolled(operator) || inputsFirst(operator).some(({ kind }) => kind === "scan");
}
