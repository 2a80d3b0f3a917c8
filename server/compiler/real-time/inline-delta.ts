import { condense } from "../emit/condense";
import type { Emitter } from "../emit/emitter";
import { typedNull } from "../emit/fields";
import { pairing } from "../emit/join";
import { conjunction, type Inputs, list, renderLinear, renderOperator, unionAll } from "../emit/render";
import { inputsFirst, type Join, type Operator, type Scan } from "../operators";

/**
 * An operator's delta as one query, into which PostgreSQL can push a reader's filter. `pending` names the
 * relation that holds each direct scan's log rows; no other table may have changed.
 */
export function inlineDelta(emitter: Emitter, top: Operator, pending: Map<Scan, string>): string {
  const sourcesOf = (operator: Operator): string[] =>
    inputsFirst(operator).flatMap((each) => (each.kind === "scan" && pending.get(each)) || []);
  const changes = (operator: Operator): boolean => sourcesOf(operator).length > 0;
  const hasChanged = (operator: Operator): string =>
    `(${sourcesOf(operator)
      .map((source) => `EXISTS (SELECT FROM ${source})`)
      .join(" OR ")})`;

  /** Adds no row, but keeps the planner from taking two deltas to be so small that a nested loop may join them. */
  const notSmall = (operator: Operator): string =>
    unionAll([
      deltaOf(operator),
      `SELECT ${list(
        emitter.deltaFields(operator.columns).map((field) => `${typedNull(field)} AS ${field.name}`),
        "0::int8",
      )}
       FROM generate_series(1, (SELECT 0))`,
    ]);

  function innerJoinDelta(join: Join): string {
    const { left, right } = join;
    const { columns, term, late } = pairing(join);
    const pairs = condense(
      emitter.deltaFields(columns),
      unionAll([
        `${term(deltaOf(left), emitter.rows(right), "l.w")} WHERE ${hasChanged(left)}`,
        `${term(emitter.rows(left), deltaOf(right), "r.w")} WHERE ${hasChanged(right)}`,
        `${term(notSmall(left), notSmall(right), "-l.w * r.w")} WHERE ${hasChanged(left)} AND ${hasChanged(right)}`,
      ]),
    );
    // Naming the weight keeps the rest of the condition from being pushed down to pairs that cancel.
    return `SELECT ${list(join.columns, "w")} FROM (${pairs}) p WHERE CASE WHEN w <> 0 THEN ${conjunction(late)} END`;
  }

  function deltaOf(operator: Operator): string {
    if (operator.kind === "scan")
      return condense(emitter.deltaFields(operator.columns), `SELECT * FROM ${pending.get(operator)}`);
    const inputs: Inputs = {
      rows: (input) => (changes(input) ? deltaOf(input) : emitter.rows(input)),
      nullLike: (id) => emitter.nullLike(id),
    };
    if (operator.kind === "union")
      return renderLinear(
        { ...operator, branches: operator.branches.filter(({ input }) => changes(input)) },
        inputs,
        ["w"],
      );
    if (operator.kind === "join" && changes(operator.left) && changes(operator.right))
      return innerJoinDelta(operator);
    return renderOperator(operator, inputs, ["w"]);
  }

  return deltaOf(top);
}
