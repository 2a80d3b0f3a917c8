import type { JoinExpr, Node } from "libpg-query";
import type { ColumnId, Operator, SortKey } from "../operators";
import { mentionsAny } from "../syntax/columns";
import { expression } from "../syntax/text";
import { as, conjunctsOf, nameParts, required } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import { single } from "./build";
import type { PlanContext } from "./context";
import { itemOf, planNamedItem, rangeOf, resolveFunctionItem } from "./from-items";
import { joinAll, outerJoin } from "./joins";
import { applyLateral, expand } from "./lateral";
import { resolve } from "./resolve";
import { type NamedValue, type Range, refersTo, type Scope, withoutColumns } from "./scope";
import { planQuery } from "./select";
import { embedQuery, outputNames } from "./subqueries";

/** FROM items that are inner-joined, in an order still to be chosen. */
export interface Product {
  operators: Operator[];
  conjuncts: Node[];
}

interface Planned extends Product {
  /** The columns as `*` would list them. */
  values: NamedValue[];
  order: SortKey[];
}

/** An item that depends on the rows to its left, and is attached to them once its join is known. */
interface Lateral {
  values: NamedValue[];
  needs: ColumnId[];
  attach(left: Operator, isOuter: boolean, on: Node[]): Operator;
}

/** `takeEarlier` hands over the FROM items before this one, for a join that starts with a LATERAL item. */
function planItem(
  context: PlanContext,
  scope: Scope,
  node: Node,
  takeEarlier?: () => Product,
): Planned | Lateral {
  const joined = as("JoinExpr", node);
  if (joined) return planJoin(context, scope, joined, takeEarlier);

  const call = as("RangeFunction", node);
  if (call) {
    const { item, range, added } = resolveFunctionItem(context, scope, call);
    scope.ranges.push(range);
    const attach: Lateral["attach"] = (left, isOuter, on) => expand(context, left, item, added, isOuter, on);
    const needs = context.freeColumns(item);
    if (needs.length > 0) return { values: range.values, needs, attach };
    return { operators: [attach(single(), false, [])], conjuncts: [], values: range.values, order: [] };
  }

  const { subquery, alias } = as("RangeSubselect", node) ?? {};
  const select = as("SelectStmt", subquery);
  if (select && refersTo(select, scope)) {
    const embedded = embedQuery(context, scope, select);
    const names = outputNames(select);
    const added = names.map(() => context.newColumn());
    const range = rangeOf(alias, names, added);
    scope.ranges.push(range);
    return {
      values: range.values,
      needs: context.freeColumns(embedded),
      attach: (left, isOuter, on) => applyLateral(context, left, embedded, added, isOuter, on),
    };
  }

  const name = as("RangeVar", node);
  if (!name && !select) throw new Unsupported(`its FROM clause uses ${describeItem(node)}`);
  const item = select
    ? itemOf(context, planQuery(context, select, withoutColumns(scope)), alias)
    : planNamedItem(context, scope, required(name));
  scope.ranges.push(item.range);
  return { operators: [item.operator], conjuncts: [], values: item.range.values, order: item.order };
}

export function describeItem(node: Node): string {
  return "RangeTableSample" in node ? "TABLESAMPLE" : "XMLTABLE or JSON_TABLE";
}

/** Joins a lateral item to just the operators that it needs. */
function attachTo(
  context: PlanContext,
  left: Product,
  lateral: Lateral,
  isOuter: boolean,
  on: Node[],
): Product {
  const needs = [...lateral.needs, ...context.freeColumns(on)];
  const available = left.operators.flatMap(({ columns }) => columns);
  if (!lateral.needs.every((id) => available.includes(id))) {
    throw new Unsupported("a LATERAL item refers to a table outside its own join");
  }
  const needed = left.operators.filter(({ columns }) => columns.some((id) => needs.includes(id)));
  const others = left.operators.filter((operator) => !needed.includes(operator));
  const isInside = (conjunct: Node): boolean => !others.some(({ columns }) => mentionsAny(conjunct, columns));
  const input = joinAll(context, { operators: needed, conjuncts: left.conjuncts.filter(isInside) });
  return {
    operators: [lateral.attach(input, isOuter, on), ...others],
    conjuncts: left.conjuncts.filter((conjunct) => !isInside(conjunct)),
  };
}

/** The equalities that USING stands for, and the join's columns with each such pair merged into one. */
export function mergeUsing(
  joined: JoinExpr,
  left: NamedValue[],
  right: NamedValue[],
): { on: Node[]; range: Range; values: NamedValue[] } {
  const names = nameParts(joined.usingClause);
  const pairs = names.map((name) => {
    const [first, second] = [left, right].map(
      (side) => required(side.find((each) => each.name === name)).value,
    );
    return { name, sides: [required(first), required(second)] };
  });
  const merged = pairs.map(({ name, sides }) => ({
    name,
    value: expression("COALESCE($1, $2)", ...(joined.jointype === "JOIN_RIGHT" ? sides.toReversed() : sides)),
  }));
  // An enclosing USING sees the side that the merged column stands for, which an index can serve.
  const kept = pairs.map(({ name, sides }, index) =>
    joined.jointype === "JOIN_FULL"
      ? required(merged[index])
      : { name, value: required(sides[joined.jointype === "JOIN_RIGHT" ? 1 : 0]) },
  );
  const rest = [...left, ...right].filter(({ name }) => !names.includes(name));
  const renamed = nameParts(joined.alias?.colnames);
  const rename = (values: NamedValue[]): NamedValue[] =>
    values.map((each, index) => ({ ...each, name: renamed[index] ?? each.name }));
  return {
    on: pairs.map(({ sides }) => expression("$1 = $2", ...sides)),
    range: joined.alias
      ? { alias: joined.alias.aliasname, values: rename([...merged, ...rest]) }
      : { alias: joined.join_using_alias?.aliasname, values: merged },
    values: rename([...kept, ...rest]),
  };
}

function planLeftSide(
  context: PlanContext,
  scope: Scope,
  joined: JoinExpr,
  takeEarlier?: () => Product,
): Planned {
  // `a, f(a) JOIN b` is `(a CROSS JOIN f(a)) JOIN b`, unless the join keeps rows of b that found no partner.
  const take = ["JOIN_INNER", "JOIN_LEFT"].includes(required(joined.jointype)) ? takeEarlier : undefined;
  const left = planItem(context, scope, required(joined.larg), take);
  if (!("attach" in left)) return left;
  if (!take) throw new Unsupported("a nested, right or full join starts with a LATERAL item");
  return { ...attachTo(context, take(), left, false, []), values: left.values, order: [] };
}

function planJoin(
  context: PlanContext,
  scope: Scope,
  joined: JoinExpr,
  takeEarlier?: () => Product,
): Planned {
  const left = planLeftSide(context, scope, joined, takeEarlier);
  const right = planItem(context, scope, required(joined.rarg));
  const isInner = joined.jointype === "JOIN_INNER";
  const using = mergeUsing(joined, left.values, right.values);
  const on = [...using.on, ...conjunctsOf(resolve(context, scope, joined.quals))];
  scope.ranges.push(using.range);

  let product: Product;
  if ("attach" in right) {
    product = attachTo(context, left, right, !isInner, isInner ? [] : on);
    if (isInner) product.conjuncts.push(...on);
  } else if (isInner) {
    product = {
      operators: [...left.operators, ...right.operators],
      conjuncts: [...left.conjuncts, ...right.conjuncts, ...on],
    };
  } else {
    const operator = outerJoin(
      context,
      required(joined.jointype),
      joinAll(context, left),
      joinAll(context, right),
      on,
    );
    product = { operators: [operator], conjuncts: [] };
  }
  return {
    ...product,
    values: using.values,
    order: [...left.order, ...("order" in right ? right.order : [])],
  };
}

/** Plans FROM and WHERE together, adding the FROM items' names to `scope`. */
export function planFrom(
  context: PlanContext,
  scope: Scope,
  items: Node[],
  where: Node[],
): { operator: Operator; order: SortKey[] } {
  let product: Product = { operators: [], conjuncts: [] };
  const order: SortKey[] = [];
  const takeEarlier = (): Product => {
    const earlier = product;
    product = { operators: [], conjuncts: [] };
    return earlier;
  };
  for (const node of items) {
    const item = planItem(context, scope, node, takeEarlier);
    if ("attach" in item) {
      product = attachTo(context, product, item, false, []);
    } else {
      product = {
        operators: [...product.operators, ...item.operators],
        conjuncts: [...product.conjuncts, ...item.conjuncts],
      };
      order.push(...item.order);
    }
  }
  const conjuncts = [...product.conjuncts, ...resolve(context, scope, where).flatMap(conjunctsOf)];
  return { operator: joinAll(context, { ...product, conjuncts }), order };
}
