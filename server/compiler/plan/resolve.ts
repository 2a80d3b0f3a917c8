import type { Node } from "libpg-query";
import { column } from "../syntax/columns";
import { selectOf } from "../syntax/text";
import { as, nameNodes, nameParts, required, rewrite, rewriteChildren, treeKey } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import type { PlanContext } from "./context";
import { findColumn, findRange, type Range, type Scope } from "./scope";
import { resolveSubLink } from "./subqueries";

function wholeRowOf(scope: Scope, node: Node | undefined): Range | undefined {
  const parts = nameParts(as("ColumnRef", as("TypeCast", node)?.arg ?? node)?.fields);
  return parts.at(-1) === "*" ? findRange(scope, parts.at(-2)) : undefined;
}

/** A subquery's row, with its field names. A table's would silently lack any column added later. */
function wholeRow(context: PlanContext, range: Range): Node {
  if (range.isTable || range.hasDuplicateNames || !range.presence)
    throw new Unsupported(`it uses the whole row of ${range.alias}`);
  const aliasname = context.newColumn();
  const fields: Node = {
    RangeSubselect: {
      subquery: { SelectStmt: selectOf(range.values.map(({ value }) => value)) },
      alias: { aliasname, colnames: nameNodes(range.values.map(({ name }) => name)) },
    },
  };
  const row = selectOf([column(aliasname)], { fromClause: [fields], whereClause: range.presence });
  return { SubLink: { subLinkType: "EXPR_SUBLINK", subselect: { SelectStmt: row } } };
}

/** Replaces names by the plan's columns, and the tables that subqueries read by operators. */
export function resolve<Tree>(context: PlanContext, scope: Scope, tree: Tree): Tree {
  const replace = (node: Node): Node | undefined => {
    const call = as("FuncCall", node);
    const counted = nameParts(call?.funcname).join() === "count" && !call?.agg_distinct;
    const presence = counted ? wholeRowOf(scope, call?.args?.[0])?.presence : undefined;
    if (call && presence)
      return { FuncCall: { ...rewriteChildren({ ...call, args: [] }, replace), args: [presence] } };

    const subLink = as("SubLink", node);
    if (subLink) {
      scope.subLinks ??= new Map();
      const resolved = scope.subLinks.get(treeKey(node)) ?? resolveSubLink(context, scope, subLink);
      scope.subLinks.set(treeKey(node), resolved);
      return resolved;
    }
    const reference = as("ColumnRef", node);
    if (!reference) return undefined;
    const range = wholeRowOf(scope, node);
    return range ? wholeRow(context, range) : findColumn(scope, nameParts(required(reference.fields)));
  };
  return rewrite(tree, replace);
}
