import type { Node, SelectStmt, WithClause } from "libpg-query";
import type { ColumnId, Operator, SortKey } from "../operators";
import { asColumn, column } from "../syntax/columns";
import { targetsOf } from "../syntax/text";
import { as, conjunctsOf, findAll, nameParts, required } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import { planGrouping } from "./aggregates";
import { single } from "./build";
import { applyConditions } from "./conditions";
import type { PlanContext, Relation } from "./context";
import { planFrom } from "./from";
import { evaluate } from "./hoist";
import { applyLateral } from "./lateral";
import { distinct, distinctOn, limit, planWindows } from "./partitions";
import { resolve } from "./resolve";
import { nestedScope, type Scope, withoutColumns } from "./scope";
import { planSetOperation } from "./set-operations";
import { outputNames } from "./subqueries";

/** Each CTE is planned when first read, and shared by all that read it. */
export function scopeWithCtes(
  context: PlanContext,
  ctes: WithClause | undefined,
  parent: Scope | undefined,
): Scope {
  if (ctes?.recursive) throw new Unsupported("it has a recursive CTE (WITH RECURSIVE)");
  let visible = withoutColumns(parent);
  const scope = nestedScope(parent);
  for (const node of ctes?.ctes ?? []) {
    const { ctename, ctequery, aliascolnames } = required(as("CommonTableExpr", node));
    const earlier = visible;
    let planned: Relation | undefined;
    const plan = (): Relation => {
      planned ??= planQuery(context, required(as("SelectStmt", ctequery)), earlier);
      return {
        ...planned,
        names: planned.names.map((name, index) => nameParts(aliascolnames)[index] ?? name),
      };
    };
    scope.ctes.set(required(ctename), plan);
    visible = { ranges: [], ctes: new Map([[required(ctename), plan]]), parent: visible };
  }
  return scope;
}

/** ORDER BY and DISTINCT ON may give an output by its number. */
export function byPosition(node: Node | undefined, outputs: Node[]): Node {
  return outputs[(as("A_Const", node)?.ival?.ival ?? 0) - 1] ?? required(node);
}

function sortValues(select: SelectStmt, outputs: Node[]): Node[] {
  return (select.sortClause ?? []).map((key) => byPosition(as("SortBy", key)?.node, outputs));
}

function sortKeys(select: SelectStmt, ids: ColumnId[]): SortKey[] {
  return (select.sortClause ?? []).map((key, index) => {
    const { node: _, ...direction } = required(as("SortBy", key));
    return { ...direction, column: required(ids[index]) };
  });
}

/** The clauses of one SELECT, in the order in which SQL evaluates them. */
function planSelect(context: PlanContext, scope: Scope, select: SelectStmt): Omit<Relation, "names"> {
  const from = planFrom(context, scope, select.fromClause ?? [], conjunctsOf(select.whereClause));
  const written = targetsOf(select);
  const distinctValues = (select.distinctClause ?? []).filter((each) => Object.keys(each).length > 0);
  const resolved = resolve(context, scope, {
    values: [
      ...written,
      ...sortValues(select, written),
      ...distinctValues.map((each) => byPosition(each, written)),
    ],
    windows: select.windowClause ?? [],
    having: conjunctsOf(select.havingClause),
  });

  // Whether PostgreSQL expands such a row before or after choosing it depends on the ORDER BY.
  if (distinctValues.length > 0 && context.returnsSet(resolved.values))
    throw new Unsupported("it has both DISTINCT ON and a set-returning function in one select list");

  let operator: Operator = from.operator;
  let { values, windows } = resolved;
  let inherited = from.order;
  if (select.groupClause || select.havingClause || context.hasAggregate(resolved)) {
    const groupBy = resolve(context, scope, select.groupClause ?? []);
    const [grouped, above] = planGrouping(context, from, groupBy, select.groupDistinct ?? false, resolved);
    operator = applyConditions(context, grouped, above.having);
    ({ values, windows } = above);
    inherited = [];
  }
  [operator, values] = planWindows(context, operator, inherited, values, windows);

  const [computed, ids] = evaluate(context, operator, values);
  const outputs = ids.slice(0, written.length);
  const sorted = ids.length - distinctValues.length;
  const asked = sortKeys(select, ids.slice(written.length, sorted));
  const order = asked.length > 0 ? asked : inherited;
  if (distinctValues.length > 0)
    return { operator: distinctOn(computed, ids.slice(sorted), order), outputs, order: asked };
  if (select.distinctClause)
    return {
      operator: distinct(computed, [...outputs, ...asked.map((key) => key.column)]),
      outputs,
      order: asked,
    };
  return { operator: computed, outputs, order };
}

function planRows(
  context: PlanContext,
  scope: Scope,
  select: SelectStmt,
  width: number,
): Omit<Relation, "names"> {
  let planned: { operator: Operator; outputs: ColumnId[] };
  if (select.valuesLists) {
    const outputs = Array.from({ length: width }, () => context.newColumn());
    const { valuesLists, op } = resolve(context, scope, { valuesLists: select.valuesLists, op: select.op });
    const rows: SelectStmt = { valuesLists, op, limitOption: "LIMIT_OPTION_DEFAULT" };
    planned = { operator: applyLateral(context, single(), rows, outputs, false, []), outputs };
  } else if (select.larg) {
    planned = planSetOperation(context, scope, select);
  } else {
    return planSelect(context, scope, select);
  }
  const ids = sortValues(select, planned.outputs.map(column)).map((value) => asColumn(value) ?? "");
  if (!ids.every((id) => planned.outputs.includes(id))) throw new Unsupported("it sorts a VALUES list");
  return { ...planned, order: sortKeys(select, ids) };
}

/** Plans a query that does not depend on any outer row. */
export function planQuery(context: PlanContext, select: SelectStmt, parent?: Scope): Relation {
  for (const { fields } of findAll("ColumnRef", select)) {
    const [name, alias] = nameParts(fields).toReversed();
    if (name === "*" && alias) context.wholeRowAliases.add(alias);
  }
  const scope = scopeWithCtes(context, select.withClause, parent);
  const names = outputNames(select);
  const { operator, outputs, order } = planRows(context, scope, select, names.length);
  return { operator: limit(context, operator, order, select), outputs, names, order };
}
