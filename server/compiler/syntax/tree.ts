import type { Node } from "libpg-query";

export type NodeKind = Node extends infer Each ? (Each extends unknown ? keyof Each : never) : never;
export type Fields<Kind extends NodeKind> = Extract<Node, Record<Kind, unknown>>[Kind];

/** The fields of a node, if it is of the given kind. */
export function as<Kind extends NodeKind>(kind: Kind, node: Node | undefined): Fields<Kind> | undefined {
  return (node as Partial<Record<Kind, Fields<Kind>>> | undefined)?.[kind];
}

/** For fields that the parser always sets but its types call optional. */
export function required<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("The compiler met a syntax tree that it did not expect.");
  return value;
}

/** Copies a tree from the top down. Where `replace` returns a node, that stands in for the whole subtree. */
export function rewrite<Tree>(tree: Tree, replace: (node: Node) => Node | undefined): Tree {
  if (Array.isArray(tree)) return tree.map((item) => rewrite(item, replace)) as Tree;
  if (typeof tree !== "object" || tree === null) return tree;
  return (replace(tree as unknown as Node) as Tree | undefined) ?? rewriteChildren(tree, replace);
}

export function rewriteChildren<Tree extends object>(
  tree: Tree,
  replace: (node: Node) => Node | undefined,
): Tree {
  return Object.fromEntries(
    Object.entries(tree).map(([key, child]) => [key, rewrite(child, replace)]),
  ) as Tree;
}

/** Every node of a kind, outermost first, looking inside no node of the kind `notInside`. */
export function findAll<Kind extends NodeKind>(
  kind: Kind,
  tree: unknown,
  notInside?: NodeKind,
): Fields<Kind>[] {
  const found: Fields<Kind>[] = [];
  const visit = (value: unknown): void => {
    if (typeof value !== "object" || value === null) return;
    const fields = as(kind, value as Node);
    if (fields) found.push(fields);
    if (!(notInside && notInside in value)) Object.values(value).forEach(visit);
  };
  visit(tree);
  return found;
}

/** The parts of a dotted name, with `*` for a star. */
export function nameParts(parts: Node[] | undefined): string[] {
  return (parts ?? []).map((part) => as("String", part)?.sval ?? "*");
}

export function nameNodes(names: string[]): Node[] {
  return names.map((sval) => ({ String: { sval } }));
}

export function conjunctsOf(condition: Node | undefined): Node[] {
  if (!condition) return [];
  const and = as("BoolExpr", condition);
  return and?.boolop === "AND_EXPR" ? required(and.args).flatMap(conjunctsOf) : [condition];
}

export function allOf(conjuncts: Node[]): Node | undefined {
  return conjuncts.length > 1 ? { BoolExpr: { boolop: "AND_EXPR", args: conjuncts } } : conjuncts[0];
}

/** Equal for trees that are written the same, since parsing here drops source positions. */
export function treeKey(tree: unknown): string {
  return JSON.stringify(tree);
}
