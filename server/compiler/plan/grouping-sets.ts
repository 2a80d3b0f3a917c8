import type { Node } from "libpg-query";
import { as, treeKey } from "../syntax/tree";
import { Unsupported } from "../unsupported";

const MAX_SETS = 64;

/** In GROUP BY, `(a, b)` lists two keys rather than making a row. */
function keysOf(element: Node): Node[] {
  const row = as("RowExpr", element);
  return row?.row_format === "COERCE_IMPLICIT_CAST" ? (row.args ?? []).flatMap(keysOf) : [element];
}

function crossed(first: Node[][], second: Node[][]): Node[][] {
  if (first.length * second.length > MAX_SETS)
    throw new Unsupported(`it has more than ${MAX_SETS} grouping sets`);
  return first.flatMap((left) => second.map((right) => [...left, ...right]));
}

function setsOf(element: Node): Node[][] {
  const { kind, content = [] } = as("GroupingSet", element) ?? {};
  switch (kind) {
    case undefined:
      return [keysOf(element)];
    case "GROUPING_SET_ROLLUP":
      return Array.from({ length: content.length + 1 }, (_, dropped) =>
        content.slice(0, content.length - dropped).flatMap(keysOf),
      );
    case "GROUPING_SET_CUBE":
      return content.map((each) => [keysOf(each), []]).reduce(crossed, [[]]);
    case "GROUPING_SET_SETS":
      return content.flatMap(setsOf);
    default:
      return [content.flatMap(keysOf)];
  }
}

/** The keys of each grouping set. A plain GROUP BY is one set. */
export function expandGroupingSets(groupBy: Node[], isDistinct: boolean): Node[][] {
  const sets = groupBy.map(setsOf).reduce(crossed, [[]]);
  if (!isDistinct) return sets;
  return [...new Map(sets.map((set) => [[...new Set(set.map(treeKey))].sort().join(), set])).values()];
}
