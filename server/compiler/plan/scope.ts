import type { Node } from "libpg-query";
import { findAll, nameParts } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import type { Relation } from "./context";

export interface NamedValue {
  name: string;
  value: Node;
}

/** One FROM item, as expressions see it. A join without an alias names only its merged USING columns. */
export interface Range {
  alias?: string;
  values: NamedValue[];
  /** True in each of its rows, so NULL where an outer join found none. Set only if the whole row is used. */
  presence?: Node;
  isTable?: boolean;
  primaryKey?: string[];
  /** PostgreSQL prints these with numbers added, so its whole row would get other field names. */
  hasDuplicateNames?: boolean;
}

/** Names visible at one level of a query. PostgreSQL prints definitions so that no alias shadows another. */
export interface Scope {
  ranges: Range[];
  ctes: Map<string, () => Relation>;
  parent?: Scope;
  /** A subquery written twice, as in SELECT and GROUP BY, must resolve to the same thing. */
  subLinks?: Map<string, Node>;
  /** FROM is a single item, so no outer join can make its row NULL. */
  hasOneItem?: boolean;
}

function* levels(scope: Scope | undefined): Generator<Scope> {
  for (let level = scope; level; level = level.parent) yield level;
}

export function nestedScope(parent?: Scope, ranges: Range[] = []): Scope {
  return { ranges, ctes: new Map(), parent };
}

/** The same CTEs but no columns, for a subquery that is planned on its own. */
export function withoutColumns(scope: Scope | undefined): Scope | undefined {
  return scope && { ranges: [], ctes: scope.ctes, parent: withoutColumns(scope.parent) };
}

export function findCte(scope: Scope, name: string): Relation | undefined {
  return [...levels(scope)].find(({ ctes }) => ctes.has(name))?.ctes.get(name)?.();
}

export function findRange(scope: Scope, alias: string | undefined): Range {
  const range = [...levels(scope)].flatMap(({ ranges }) => ranges).find((each) => each.alias === alias);
  if (!range)
    throw new Unsupported(`it refers to ${alias} from a CTE or FROM item that Tidemark plans separately`);
  return range;
}

export function findColumn(scope: Scope, parts: string[]): Node {
  const [name, alias] = parts.toReversed();
  // Without an alias it is a merged column, of which the outermost join's comes last, or the only table's.
  const ranges = alias ? [findRange(scope, alias)] : scope.ranges.toReversed();
  const found = ranges.flatMap(({ values }) => values).find((value) => value.name === name);
  if (!found) throw new Unsupported(`it reads ${parts.join(".")}, which is not a column that a log can hold`);
  return found.value;
}

/** Whether a tree, not yet resolved, mentions a column from this scope or one around it. */
export function refersTo(tree: unknown, scope: Scope | undefined): boolean {
  const aliases = new Set([...levels(scope)].flatMap(({ ranges }) => ranges.map(({ alias }) => alias)));
  return findAll("ColumnRef", tree).some(
    ({ fields = [] }) => fields.length > 1 && aliases.has(nameParts(fields).at(-2)),
  );
}
