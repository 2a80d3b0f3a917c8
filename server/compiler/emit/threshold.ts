import type { Threshold } from "../operators";
import { printExpression } from "../syntax/text";
import { batchDelta, type Delta, type Emitter } from "./emitter";
import { condense, WEIGHT } from "./fields";
import { arrayOf, rowsOf, whenAny } from "./program";
import { list, unionAll } from "./render";

const OPPOSITE = { "<": ">=", "<=": ">", ">": "<=", ">=": "<" };

/** The input's changes as the old boundary saw them, and the rows between the old boundary and the new. */
export function thresholdDelta(emitter: Emitter, threshold: Threshold): Delta {
  const { input, boundary, boundaryColumn, operator, columns } = threshold;
  const changed = emitter.deltaBatch(input);
  const moved = rowsOf(emitter.deltaBatch(boundary));
  const type = emitter.field(boundaryColumn);
  const move = emitter.program.compute(
    [
      { ...type, name: "before" },
      { ...type, name: "after" },
    ],
    `SELECT (SELECT ${boundaryColumn} FROM (${moved}) b WHERE w < 0) AS before,
            (SELECT ${boundaryColumn} FROM (${moved}) b WHERE w > 0) AS after`,
  );
  // These are constants when the step is planned, so the planner sees how narrow the range is.
  const [before, after] = [`((${arrayOf(move)})[1]).before`, `((${arrayOf(move)})[1]).after`];
  const present = `(SELECT ${boundaryColumn} FROM (${emitter.rows(boundary)}) b)`;
  const value = printExpression(threshold.value);
  const crossing = (inside: string, outside: string, weight: number): string =>
    whenAny(
      [move],
      `SELECT ${list(columns, `${weight}::int8 AS w`)} FROM (${emitter.rows(input)}) i
       WHERE ${value} ${operator} ${inside} AND (${outside} IS NULL OR ${value} ${OPPOSITE[operator]} ${outside})`,
    );
  const terms = unionAll([
    `SELECT ${list(columns, "w")} FROM (${rowsOf(changed)}) i
     WHERE ${value} ${operator} CASE WHEN cardinality(${arrayOf(move)}) > 0 THEN ${before} ELSE ${present} END`,
    crossing(after, before, 1),
    crossing(before, after, -1),
  ]);
  const fields = emitter.fields(columns);
  return batchDelta(emitter.program.compute([...fields, WEIGHT], condense(fields, terms)), true);
}
