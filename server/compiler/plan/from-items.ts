import type { Alias, Node, RangeFunction, RangeVar } from "libpg-query";
import { quoteIdentifier, quoteLiteral } from "../../database/quote";
import type { SourceRelation } from "../facts";
import type { ColumnId, Operator, SortKey } from "../operators";
import { column, STAR } from "../syntax/columns";
import { expression, parseSelect, selectOf } from "../syntax/text";
import { as, findAll, nameNodes, nameParts, required } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import { project, single } from "./build";
import { guardClockText } from "./clock-text";
import type { PlanContext, Relation } from "./context";
import { resolve } from "./resolve";
import { findCte, type Range, type Scope } from "./scope";
import { planQuery } from "./select";

export interface Item {
  operator: Operator;
  range: Range;
  order: SortKey[];
}

export function rangeOf(alias: Alias | undefined, names: string[], ids: ColumnId[]): Range {
  const renamed = nameParts(alias?.colnames);
  const values = ids.map((id, index) => ({
    name: renamed[index] ?? required(names[index]),
    value: column(id),
  }));
  return { alias: alias?.aliasname, values, hasDuplicateNames: new Set(names).size < names.length };
}

/** Gives a planned query columns of its own, so that it can be read twice and nothing is pushed into it. */
export function itemOf(context: PlanContext, relation: Relation, alias: Alias | undefined): Item {
  const outputs = [...relation.outputs, ...relation.order.map((key) => key.column)].map((id) => ({
    id: context.newColumn(),
    value: column(id),
  }));
  const ids = outputs.map(({ id }) => id);
  const count = relation.outputs.length;
  return withPresence(context, {
    operator: project(relation.operator, outputs),
    range: rangeOf(alias, relation.names, ids.slice(0, count)),
    order: relation.order.map((key, index) => ({ ...key, column: required(ids[count + index]) })),
  });
}

function withPresence(context: PlanContext, item: Item): Item {
  if (!context.wholeRowAliases.has(item.range.alias ?? "")) return item;
  const id = context.newColumn();
  const operator = project(
    item.operator,
    [{ id, value: expression("true") }],
    [...item.operator.columns, id],
  );
  return { ...item, operator, range: { ...item.range, presence: column(id) } };
}

/** A native materialized view has no triggers. Its copy is compared again whenever its catalog row changes. */
function copyOf(context: PlanContext, view: SourceRelation, ids: ColumnId[]): Operator {
  const apply = { kind: "apply" as const, input: single(), isOuter: false };
  const version = context.newColumn();
  const watcher: Operator = {
    ...apply,
    label: `Version of ${view.sqlName}`,
    subquery: parseSelect(
      `SELECT xmin::text || ctid::text FROM pg_catalog.pg_class WHERE oid = ${quoteLiteral(view.sqlName)}::regclass`,
    ),
    added: [version],
    columns: [version],
    sources: [],
    isPolled: true,
  };
  const name = required(as("RangeVar", context.sourceItem(watcher))?.relname);
  const subquery = parseSelect(
    `SELECT ${view.columns.map((each) => `copied.${quoteIdentifier(each)}`)} FROM ${view.sqlName} AS copied
     WHERE EXISTS (SELECT ${version} FROM ${name})`,
  );
  const sources = [{ name, input: watcher, touches: [], guards: [] }];
  return {
    ...apply,
    label: `Copy of ${view.sqlName}`,
    subquery,
    added: ids,
    columns: ids,
    sources,
    isPolled: false,
  };
}

export function planNamedItem(context: PlanContext, scope: Scope, name: RangeVar): Item {
  const relname = required(name.relname);
  const alias = name.alias ?? { aliasname: relname };
  const cte = name.schemaname ? undefined : findCte(scope, relname);
  if (cte) return itemOf(context, cte, alias);

  const source = context.facts.relations.find(
    (each) => each.name === relname && (name.schemaname ? each.schema === name.schemaname : each.isVisible),
  );
  if (!source) throw new Unsupported(`${relname} is a system catalog, whose changes cannot be logged`);
  if (source.definition !== null) {
    const inlined =
      context.inlinedViews.get(source.sqlName) ??
      planQuery(context, guardClockText(context.facts, parseSelect(source.definition)));
    context.inlinedViews.set(source.sqlName, inlined);
    const item = itemOf(context, { ...inlined, names: source.columns }, alias);
    return { ...item, range: { ...item.range, isTable: true } };
  }
  if (source.isPartitioned && !name.inh)
    throw new Unsupported(`it reads ONLY ${source.sqlName}, which is partitioned`);

  const names = Object.fromEntries(source.columns.map((each) => [context.newColumn(), each]));
  const columns = Object.keys(names);
  const operator: Operator =
    source.kind === "table"
      ? { kind: "scan", table: source, names, columns }
      : copyOf(context, source, columns);
  return withPresence(context, {
    operator,
    range: { ...rangeOf(alias, source.columns, columns), isTable: true, primaryKey: source.primaryKey },
    order: [],
  });
}

export interface InlineItem {
  item: Node;
  range: Range;
  added: ColumnId[];
}

/** A function in FROM, left where it is but returning columns of the plan. */
export function resolveFunctionItem(context: PlanContext, scope: Scope, call: RangeFunction): InlineItem {
  const names = call.coldeflist
    ? findAll("ColumnDef", call.coldeflist).map(({ colname }) => required(colname))
    : nameParts(call.alias?.colnames);
  const added = names.map(() => context.newColumn());
  const functions = resolve(context, scope, call.functions);
  const range = rangeOf(call.alias, names, added);
  // Column definitions name the fields that json_to_record() and its like look for, so they stay as written.
  const own: Node = { RangeFunction: { ...call, functions, lateral: undefined } };
  const inner = selectOf([STAR], { fromClause: [own] });
  const alias = { aliasname: context.newColumn(), colnames: nameNodes(added) };
  const item: Node = call.coldeflist
    ? { RangeSubselect: { lateral: true, subquery: { SelectStmt: inner }, alias } }
    : { RangeFunction: { ...call, functions, lateral: true, alias } };
  return { item, range, added };
}
