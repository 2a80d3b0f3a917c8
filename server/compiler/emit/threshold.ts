import type { Threshold } from "../operators";
import { printExpression } from "../syntax/text";
import { condense } from "./condense";
import { batchDelta, type Delta, type Emitter } from "./emitter";
import { WEIGHT } from "./fields";
import { arrayOf, rowsOf, whenAny } from "./program";
import { renderThreshold, unionAll } from "./render";

/** A condition that an index can serve, and that holds for every row whose outcome the move may change. */
function crossing({ searched, margins, isEquality }: Threshold, before: string, after: string): string {
  const [low, high] = (margins ?? []).map((margin) => ` + ${printExpression(margin)}`);
  const value = printExpression(searched);
  const from = (start: string, end: string): string =>
    isEquality && !margins
      ? `${value} = ${start}`
      : `${value} BETWEEN ${start}${low ?? ""} AND ${isEquality ? start : end}${high ?? ""}`;
  return `${before} IS NULL OR ${after} IS NULL OR ${from(before, after)} OR ${from(after, before)}`;
}

/** The input's changes as the old boundary saw them, and the rows between the old boundary and the new. */
export function thresholdDelta(emitter: Emitter, threshold: Threshold): Delta {
  const { input, boundary, boundaryColumn, columns } = threshold;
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
  const old = `SELECT CASE WHEN cardinality(${arrayOf(move)}) > 0 THEN ${before} ELSE ${present} END`;
  const near = `SELECT * FROM (${emitter.rows(input)}) i WHERE ${crossing(threshold, before, after)} OFFSET 0`;
  const terms = unionAll([
    renderThreshold(threshold, rowsOf(changed), old, ["w"]),
    whenAny(
      [move],
      renderThreshold(threshold, near, `SELECT ${before}, -1::int8 AS w UNION ALL SELECT ${after}, 1`, ["w"]),
    ),
  ]);
  const fields = emitter.fields(columns);
  return batchDelta(emitter.program.compute([...fields, WEIGHT], condense(fields, terms)), true);
}
