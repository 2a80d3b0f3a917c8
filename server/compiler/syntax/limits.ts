import type { Node } from "libpg-query";
import { TidemarkError } from "../../errors";
import { as } from "./tree";

export const MAX_QUERY_BYTES = 1_000_000;
const MAX_SUBQUERY_DEPTH = 50;
/** A chain such as a || b || c, or of UNION ALL, is one level deeper for each link. */
const MAX_EXPRESSION_DEPTH = 1000;
const MAX_JOINS = 250;

function refusal(cause: string): TidemarkError {
  return new TidemarkError("query_too_large", `The query ${cause}.`, "Split it into several views.");
}

export const tooLong = (): TidemarkError => refusal("is longer than 1 MB");
export const tooDeep = (): TidemarkError =>
  refusal(`nests expressions or set operations more than ${MAX_EXPRESSION_DEPTH} deep`);

/** Walks the tree with a list of its own, since the call stack is what these limits protect. */
export function requireWithinLimits(query: Node | undefined): void {
  const waiting = [{ value: query as unknown, depth: 0, subqueries: -1 }];
  let joins = 0;
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (typeof next.value !== "object" || next.value === null) continue;
    const node = next.value as Node;
    const select = as("SelectStmt", node);
    // A node is an object whose one key is its kind. The branches of a set operation lack that wrapper.
    const isLevel = "larg" in node || /^[A-Z]/.test(Object.keys(node)[0] ?? "");
    const depth = next.depth + Number(isLevel);
    const subqueries = next.subqueries + Number(select !== undefined);
    joins += Number("JoinExpr" in node) + ("fromClause" in node ? (node.fromClause as Node[]).length - 1 : 0);
    if (joins > MAX_JOINS) throw refusal(`has more than ${MAX_JOINS} joins`);
    if (subqueries > MAX_SUBQUERY_DEPTH)
      throw refusal(`nests subqueries more than ${MAX_SUBQUERY_DEPTH} deep`);
    if (depth > MAX_EXPRESSION_DEPTH) throw tooDeep();
    for (const value of Object.values(node)) waiting.push({ value, depth, subqueries });
  }
}
