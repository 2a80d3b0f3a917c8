import type { Node } from "libpg-query";
import type { ColumnId, SortKey } from "../operators";
import { as, findAll, nameNodes, nameParts, rewrite } from "./tree";

export const STAR: Node = { ColumnRef: { fields: [{ A_Star: {} }] } };

export function column(id: ColumnId): Node {
  return { ColumnRef: { fields: nameNodes([id]) } };
}

/** The column that a resolved expression is, if it is nothing more. */
export function asColumn(node: Node | undefined): ColumnId | undefined {
  return nameParts(as("ColumnRef", node)?.fields)[0];
}

/** Every column that a resolved tree mentions, its subqueries' own included. */
export function columnsIn(tree: unknown): ColumnId[] {
  return [...new Set(findAll("ColumnRef", tree).flatMap(({ fields }) => nameParts(fields).slice(0, 1)))];
}

export function mentionsAny(tree: unknown, columns: ColumnId[]): boolean {
  return columnsIn(tree).some((id) => columns.includes(id));
}

export function renameColumns<Tree>(tree: Tree, names: Record<ColumnId, ColumnId>): Tree {
  return rewrite(tree, (node) => {
    const renamed = names[asColumn(node) ?? ""];
    return renamed ? column(renamed) : undefined;
  });
}

export function sortNodes(keys: SortKey[]): Node[] {
  return keys.map(({ column: id, ...direction }) => ({ SortBy: { node: column(id), ...direction } }));
}

export interface Comparison {
  operator: string;
  /** The operand that mentions only the first side's columns, and the one that mentions only the second's. */
  first: Node;
  second: Node;
}

const MIRRORED: Record<string, string> = { "=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

/** Reads a conjunct as `first <operator> second`, whichever way round it was written. */
export function asComparison(
  conjunct: Node,
  isFirst: (operand: Node) => boolean,
  isSecond: (operand: Node) => boolean,
): Comparison | undefined {
  const { kind, name, lexpr, rexpr } = as("A_Expr", conjunct) ?? {};
  const operator = nameParts(name).join(".");
  const mirrored = MIRRORED[operator];
  if (kind !== "AEXPR_OP" || !mirrored || !lexpr || !rexpr) return undefined;
  if (isFirst(lexpr) && isSecond(rexpr)) return { operator, first: lexpr, second: rexpr };
  if (isFirst(rexpr) && isSecond(lexpr)) return { operator: mirrored, first: rexpr, second: lexpr };
  return undefined;
}

/** Reads a conjunct as a comparison of something from one set of columns with something from another. */
export function comparisonBetween(
  conjunct: Node,
  first: ColumnId[],
  second: ColumnId[],
): Comparison | undefined {
  return asComparison(
    conjunct,
    (operand) => mentionsAny(operand, first) && !mentionsAny(operand, second),
    (operand) => mentionsAny(operand, second) && !mentionsAny(operand, first),
  );
}

/** What a condition compares with the other side, of the searched side's; its equalities, if it has any. */
export function searchOperands(
  condition: Node[],
  searched: ColumnId[],
  other: ColumnId[],
): { operands: Node[]; isRange: boolean } {
  const comparisons = condition.flatMap((conjunct) => comparisonBetween(conjunct, searched, other) ?? []);
  const equalities = comparisons.filter(({ operator }) => operator === "=");
  const used = equalities.length > 0 ? equalities : comparisons.filter(({ operator }) => operator !== "<>");
  return { operands: used.map(({ first }) => first), isRange: equalities.length === 0 };
}

/** The column that an index would have to be on to serve an operand. PostgreSQL prints varchar as cast to text. */
export function comparedColumn(operand: Node | undefined): ColumnId | undefined {
  const cast = as("TypeCast", operand);
  return asColumn(nameParts(cast?.typeName?.names).at(-1) === "text" ? cast?.arg : operand);
}
