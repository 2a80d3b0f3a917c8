import type { Node, SelectStmt } from "libpg-query";
import { targetsOf } from "../syntax/text";
import { as, required, treeKey } from "../syntax/tree";

export interface SortedQuery {
  /** The query, with each value that it sorts by but does not return added as a further column. */
  select: SelectStmt;
  addedColumns: number;
  /** Its ORDER BY, over the result's columns o1, o2…; null if there is none that can be kept. */
  orderBy: string | null;
}

const DIRECTIONS: Record<string, string> = {
  SORTBY_DESC: " DESC",
  SORTBY_NULLS_FIRST: " NULLS FIRST",
  SORTBY_NULLS_LAST: " NULLS LAST",
};

/** Stored rows have no order, so a view keeps what it sorts by and sorts when it is read. */
export function withSortColumns(select: SelectStmt): SortedQuery {
  const keys = (select.sortClause ?? []).map((key) => required(as("SortBy", key)));
  if (keys.length === 0 || select.valuesLists || keys.some(({ useOp }) => useOp)) {
    return { select, addedColumns: 0, orderBy: null };
  }
  const targets = targetsOf(select).map(treeKey);
  const added: Node[] = [];
  const terms = keys.map(({ node, sortby_dir = "", sortby_nulls = "" }) => {
    let position = as("A_Const", node)?.ival?.ival ?? targets.indexOf(treeKey(node)) + 1;
    if (position === 0) {
      position = targets.push(treeKey(node));
      added.push({ ResTarget: { name: `tidemark_sort_${position}`, val: node } });
    }
    return `o${position}${DIRECTIONS[sortby_dir] ?? ""}${DIRECTIONS[sortby_nulls] ?? ""}`;
  });
  const extended =
    added.length > 0 ? { ...select, targetList: [...(select.targetList ?? []), ...added] } : select;
  return { select: extended, addedColumns: added.length, orderBy: terms.join(", ") };
}
