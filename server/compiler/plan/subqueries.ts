import type { Node, SelectStmt, SubLink } from "libpg-query";
import type { Operator } from "../operators";
import { asColumn, columnsIn, mentionsAny, STAR, sortNodes } from "../syntax/columns";
import { expression, selectOf, targetsOf } from "../syntax/text";
import { allOf, as, conjunctsOf, nameNodes, nameParts, required } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import type { PlanContext, Relation } from "./context";
import { describeItem, mergeUsing, planFrom } from "./from";
import { itemOf, planNamedItem, rangeOf, resolveFunctionItem } from "./from-items";
import { resolve } from "./resolve";
import { type NamedValue, nestedScope, refersTo, type Scope, withoutColumns } from "./scope";
import { planQuery, scopeWithCtes } from "./select";

export function outputNames(select: SelectStmt): string[] {
  if (select.larg) return outputNames(select.larg);
  const row = as("List", select.valuesLists?.[0])?.items;
  if (row) return row.map((_, index) => `column${index + 1}`);
  return (select.targetList ?? []).map((target) => {
    const { name, val } = required(as("ResTarget", target));
    return name ?? nameParts(as("ColumnRef", val)?.fields).at(-1) ?? "?column?";
  });
}

/** A SELECT that reads a planned query under fresh column names. */
function selectFrom(context: PlanContext, relation: Relation): SelectStmt {
  const { operator, range, order } = itemOf(context, relation, undefined);
  return selectOf(
    range.values.map(({ value }) => value),
    { fromClause: [context.sourceItem(operator)], sortClause: sortNodes(order) },
  );
}

/** A FROM item that mentions the outer row stays in the subquery, with operators for the tables in it. */
function embedItem(context: PlanContext, scope: Scope, node: Node): { item: Node; values: NamedValue[] } {
  const joined = as("JoinExpr", node);
  if (joined) {
    const left = embedItem(context, scope, required(joined.larg));
    const right = embedItem(context, scope, required(joined.rarg));
    const using = mergeUsing(joined, left.values, right.values);
    const quals = allOf([...using.on, ...conjunctsOf(resolve(context, scope, joined.quals))]);
    scope.ranges.push(using.range);
    return {
      item: { JoinExpr: { jointype: joined.jointype, larg: left.item, rarg: right.item, quals } },
      values: using.values,
    };
  }
  const [name, call, nested] = [as("RangeVar", node), as("RangeFunction", node), as("RangeSubselect", node)];
  let embedded: { item: Node; range: Scope["ranges"][number] };
  if (name) {
    const { operator, range } = planNamedItem(context, scope, name);
    embedded = { item: context.sourceItem(operator), range };
  } else if (call) {
    embedded = resolveFunctionItem(context, scope, call);
  } else if (nested) {
    const select = required(as("SelectStmt", nested.subquery));
    const names = outputNames(select);
    const ids = names.map(() => context.newColumn());
    const alias = { aliasname: context.newColumn(), colnames: nameNodes(ids) };
    const subquery = { SelectStmt: embedQuery(context, scope, select) };
    const range = rangeOf(nested.alias, names, ids);
    embedded = {
      item: { RangeSubselect: { lateral: nested.lateral, subquery, alias } },
      range: scope.hasOneItem ? { ...range, presence: expression("true") } : range,
    };
  } else {
    throw new Unsupported(`its FROM clause uses ${describeItem(node)}`);
  }
  scope.ranges.push(embedded.range);
  return { item: embedded.item, values: embedded.range.values };
}

/** An operator has no primary key, so the columns that a grouped one determines must be grouped too. */
function withDependentKeys(scope: Scope, select: SelectStmt): SelectStmt {
  if (!select.groupClause) return select;
  const grouped = select.groupClause.map(asColumn);
  const dependent = scope.ranges
    .filter(({ primaryKey = [], values }) => {
      const key = values.filter(({ name }) => primaryKey.includes(name));
      return (
        key.length > 0 &&
        key.length === primaryKey.length &&
        key.every(({ value }) => grouped.includes(asColumn(value)))
      );
    })
    .flatMap(({ values }) => values.map(({ value }) => value))
    .filter((value) => !grouped.includes(asColumn(value)) && mentionsAny(select, columnsIn(value)));
  return { ...select, groupClause: [...select.groupClause, ...dependent] };
}

/**
 * Resolves a subquery. As much of it as does not depend on the outer row is planned, and maintained, as
 * operators of its own; what is left reads those.
 */
export function embedQuery(context: PlanContext, outer: Scope, select: SelectStmt): SelectStmt {
  if (!refersTo(select, outer)) return selectFrom(context, planQuery(context, select, withoutColumns(outer)));
  const { withClause, fromClause = [], whereClause, larg, rarg, ...clauses } = select;
  const scope = scopeWithCtes(context, withClause, outer);
  if (larg && rarg) {
    return {
      ...resolve(context, scope, clauses),
      larg: embedQuery(context, scope, larg),
      rarg: embedQuery(context, scope, rarg),
    };
  }

  let conjuncts = conjunctsOf(whereClause);
  let items: Node[];
  if (fromClause.length === 0 || refersTo(fromClause, outer)) {
    scope.hasOneItem = fromClause.length === 1 && !as("JoinExpr", fromClause[0]);
    items = fromClause.map((node) => embedItem(context, scope, node).item);
  } else {
    const alone = nestedScope(withoutColumns(scope));
    const { operator, order } = planFrom(
      context,
      alone,
      fromClause,
      conjuncts.filter((each) => !refersTo(each, outer)),
    );
    scope.ranges.push(...alone.ranges);
    conjuncts = conjuncts.filter((each) => refersTo(each, outer));
    items = [context.sourceItem(operator)];
    // Stored rows have no order, and an aggregate or a LIMIT here may rely on the one that FROM had.
    if (order.length > 0 && !clauses.sortClause) {
      const whereClause = allOf(resolve(context, scope, conjuncts.splice(0)));
      const sorted = selectOf([STAR], { fromClause: items, whereClause, sortClause: sortNodes(order) });
      const alias = { aliasname: context.newColumn() };
      items = [{ RangeSubselect: { subquery: { SelectStmt: sorted }, alias } }];
    }
  }
  // Unnamed, `c1::text` would be called c1, and an ORDER BY c1 would then sort by the text.
  const targetList = targetsOf(clauses).map((val): Node => ({ ResTarget: { name: "value", val } }));
  return {
    ...withDependentKeys(scope, resolve(context, scope, { ...selectOf([], clauses), targetList })),
    fromClause: items,
    whereClause: allOf(resolve(context, scope, conjuncts)),
  };
}

/** The operator that a resolved subquery reads, if it does nothing to it but filter and compute. */
export function plainSource(context: PlanContext, select: SelectStmt): Operator | undefined {
  const { targetList, fromClause, groupClause, havingClause, limitCount, limitOffset, distinctClause } =
    select;
  const distinctOn = distinctClause?.some((each) => Object.keys(each).length > 0);
  const hasWindow = JSON.stringify(targetList ?? []).includes('"over":');
  if (groupClause || havingClause || limitCount || limitOffset || distinctOn || hasWindow) return undefined;
  if (
    fromClause?.length !== 1 ||
    context.hasAggregate([targetList, select.sortClause]) ||
    context.returnsSet(targetList)
  )
    return undefined;
  return context.sources.get(as("RangeVar", fromClause[0])?.relname ?? "");
}

/**
 * `x IN (SELECT y …)` as EXISTS tests, which can be tied to rows by key where IN cannot: it is true on a
 * match, and otherwise NULL if a NULL on either side leaves the answer open.
 */
function membership(context: PlanContext, select: SelectStmt, test: Node): Node | undefined {
  const source = plainSource(context, select);
  const [target, ...more] = targetsOf(select);
  if (!source || !target || more.length > 0 || "RowExpr" in test) return undefined;
  if (context.needsOtherRows(test) || context.returnsSet(test)) return undefined;
  const exists = (...conjuncts: Node[]): Node => {
    // A copy, since each test's condition may be rewritten for its own source.
    const whereClause = structuredClone(allOf([...conjunctsOf(select.whereClause), ...conjuncts]));
    const subselect = { SelectStmt: selectOf([], { fromClause: [context.sourceItem(source)], whereClause }) };
    return { SubLink: { subLinkType: "EXISTS_SUBLINK", subselect } };
  };
  const match = exists(expression("$1 = $2", test, target));
  const open = expression(
    "$1 OR (num_nulls($2) = 1 AND $3)",
    exists(expression("num_nulls($1) = 1", target)),
    test,
    exists(),
  );
  return expression("$1 OR ($2 AND NULL::boolean)", match, open);
}

/** In a filter, NULL counts as false, so the tests that membership() builds become simpler. */
export function asFilter(conjunct: Node): Node[] {
  const not = as("BoolExpr", conjunct);
  const isNegated = not?.boolop === "NOT_EXPR";
  const or = as("BoolExpr", isNegated ? not.args?.[0] : conjunct);
  const [match, otherwise] = or?.boolop === "OR_EXPR" && or.args?.length === 2 ? or.args : [];
  const [open, unknown, ...more] = conjunctsOf(otherwise);
  if (!match || !open || more.length > 0 || !as("A_Const", as("TypeCast", unknown)?.arg)?.isnull)
    return [conjunct];
  return isNegated ? [expression("NOT $1", match), expression("NOT $1", open)] : [match];
}

export function resolveSubLink(context: PlanContext, scope: Scope, subLink: SubLink): Node {
  const select = embedQuery(context, scope, required(as("SelectStmt", subLink.subselect)));
  const testexpr = resolve(context, scope, subLink.testexpr);
  const operator = nameParts(subLink.operName).join(".") || "=";
  const isIn = subLink.subLinkType === "ANY_SUBLINK" && operator === "=";
  const isNotIn = subLink.subLinkType === "ALL_SUBLINK" && operator === "<>";
  const member = testexpr && (isIn || isNotIn) ? membership(context, select, testexpr) : undefined;
  if (member) return isIn ? member : expression("NOT $1", member);
  const isExists = subLink.subLinkType === "EXISTS_SUBLINK" && plainSource(context, select);
  const needed = isExists
    ? selectOf([], { fromClause: select.fromClause, whereClause: select.whereClause })
    : select;
  return { SubLink: { ...subLink, testexpr, subselect: { SelectStmt: needed } } };
}
