import type { Emitter } from "../emit/emitter";
import { lookupsBy } from "../emit/lookups";
import { isIndexed } from "../explain";
import { inputsFirst, inputsOf, type Operator, type Scan } from "../operators";

/** Each further one doubles the joins that every read must plan. */
const MOST_JOINED_SCANS = 2;

/** The inputs whose changes pass through an operator row by row, at the cost of an index search at most. */
function passingInputs(emitter: Emitter, operator: Operator): Operator[] {
  if (emitter.stores.has(operator)) return [];
  if (operator.kind !== "join")
    return ["project", "expand", "union"].includes(operator.kind) ? inputsOf(operator) : [];
  const isSearchable = (side: Operator): boolean =>
    lookupsBy(emitter, operator).some(
      (lookup) => lookup.searched === side && !lookup.isRange && isIndexed(lookup),
    );
  return [
    ...(isSearchable(operator.right) ? [operator.left] : []),
    ...(operator.type === "inner" && isSearchable(operator.left) ? [operator.right] : []),
  ];
}

/** The scans beneath `top` whose changes one plain query can carry up to it, while no other table has changed. */
export function directScans(emitter: Emitter, top: Operator): Scan[] {
  const all = inputsFirst(top);
  const readCount = (operator: Operator): number =>
    all.flatMap(inputsOf).filter((input) => input === operator).length;
  const reached = (operator: Operator): Scan[] => {
    if (readCount(operator) > 1) return [];
    return operator.kind === "scan" ? [operator] : passingInputs(emitter, operator).flatMap(reached);
  };
  const largest = reached(top)
    .sort((a, b) => b.table.estimatedRows - a.table.estimatedRows)
    .slice(0, all.some(({ kind }) => kind === "join") ? MOST_JOINED_SCANS : undefined);
  // A change to a table shows in every scan of it.
  return largest.filter(({ table }) =>
    all.every(
      (each) => each.kind !== "scan" || each.table.sqlName !== table.sqlName || largest.includes(each),
    ),
  );
}
