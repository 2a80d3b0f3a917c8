import type { Node, SelectStmt } from "libpg-query";
import { operandOrigin } from "../lineage";
import type { ApplySource, ColumnId, Operator } from "../operators";
import { column, comparisonBetween, mentionsAny } from "../syntax/columns";
import { selectOf } from "../syntax/text";
import { allOf, as, conjunctsOf, findAll, nameNodes } from "../syntax/tree";
import { Unsupported } from "../unsupported";
import { maintained, searchable } from "./build";
import { covers } from "./conditions";
import type { PlanContext } from "./context";
import { hoist, isRowLocal } from "./hoist";
import { mentionsClock } from "./purity";

/** Each source in a FROM item, with the conditions that every one of its rows must meet to count. */
function restrictions(item: Node | undefined, conjuncts: Node[]): { name: string; conjuncts: Node[] }[] {
  const name = as("RangeVar", item)?.relname;
  if (name) return [{ name, conjuncts }];
  const joined = as("JoinExpr", item);
  if (!joined) return [];
  const on = conjunctsOf(joined.quals);
  const side = (node: Node | undefined, nullableIn: string): ReturnType<typeof restrictions> => {
    if (joined.jointype === "JOIN_INNER") return restrictions(node, [...conjuncts, ...on]);
    if (joined.jointype === "JOIN_FULL") return restrictions(node, []);
    return restrictions(node, joined.jointype === nullableIn ? on : conjuncts);
  };
  return [...side(joined.larg, "JOIN_RIGHT"), ...side(joined.rarg, "JOIN_LEFT")];
}

function withArms(select: SelectStmt | undefined): SelectStmt[] {
  return select ? [select, ...withArms(select.larg), ...withArms(select.rarg)] : [];
}

function sourcesOf(context: PlanContext, left: Operator, subquery: SelectStmt): ApplySource[] {
  const reads = findAll("SelectStmt", { SelectStmt: subquery })
    .flatMap(withArms)
    .flatMap(({ fromClause = [], whereClause }) =>
      fromClause.flatMap((item) => restrictions(item, conjunctsOf(whereClause))),
    );
  return [...new Set(reads.map(({ name }) => name))].flatMap((name) => {
    const source = context.sources.get(name);
    if (!source) return [];
    const [only, ...others] = reads.filter((read) => read.name === name);
    const usable = (others.length > 0 ? [] : (only?.conjuncts ?? [])).filter(
      (conjunct) => isRowLocal(conjunct) && covers(context, [left, source], conjunct),
    );
    // Old rows of one side meet new rows of the other here, and only comparisons cannot fail on such a pair.
    const comparisons = usable.flatMap((conjunct) => {
      const comparison = comparisonBetween(conjunct, source.columns, left.columns);
      return comparison ? [{ conjunct, ...comparison }] : [];
    });
    const hasEquality = comparisons.some(({ operator }) => operator === "=");
    const touches = hasEquality
      ? comparisons.map(({ conjunct }) => conjunct)
      : usable.filter((each) => mentionsAny(each, source.columns));
    // A correlation that is not to the left row is to another source, which is searched by it all the same.
    const isSearched = (only?.conjuncts ?? []).some((conjunct) => {
      const outer = context.freeColumns(conjunct).filter((id) => !source.columns.includes(id));
      const operand = comparisonBetween(conjunct, source.columns, outer)?.first;
      return operandOrigin(searchable(source), operand);
    });
    const guards = usable.filter((conjunct) => covers(context, [left], conjunct));
    return [{ name, touches, guards, input: isSearched ? searchable(source) : maintained(source) }];
  });
}

export function applySubquery(
  context: PlanContext,
  label: string,
  input: Operator,
  subquery: SelectStmt,
  added: ColumnId[],
  isOuter: boolean,
): Operator {
  const isPolled = mentionsClock(subquery);
  const sources = sourcesOf(context, input, subquery).map((source) =>
    isPolled ? { ...source, input: maintained(source.input) } : source,
  );
  return {
    kind: "apply",
    label,
    input,
    subquery,
    added,
    isOuter,
    sources,
    isPolled,
    columns: [...input.columns, ...added],
  };
}

/** Joins a function or VALUES list to each row. */
export function expand(
  context: PlanContext,
  left: Operator,
  item: Node,
  added: ColumnId[],
  isOuter: boolean,
  on: Node[],
): Operator {
  const [input, local] =
    "RangeFunction" in item ? hoistArguments(context, left, item, on) : [left, { item, on }];
  if (!isRowLocal(local)) return applyItem(context, left, item, added, isOuter, on);
  return { kind: "expand", input, ...local, isOuter, columns: [...input.columns, ...added] };
}

/** The function itself must stay in FROM, even when all its arguments can be hoisted. */
function hoistArguments(
  context: PlanContext,
  left: Operator,
  item: Node,
  on: Node[],
): [Operator, { item: Node; on: Node[] }] {
  const fields = as("RangeFunction", item);
  const [first, ...rest] = as("List", fields?.functions?.[0])?.items ?? [];
  const call = as("FuncCall", first);
  if (!call || fields?.functions?.length !== 1) return [left, { item, on }];
  const [input, hoisted] = hoist(context, left, { args: call.args, on });
  const functions: Node[] = [{ List: { items: [{ FuncCall: { ...call, args: hoisted.args } }, ...rest] } }];
  return [input, { item: { RangeFunction: { ...fields, functions } }, on: hoisted.on }];
}

function applyItem(
  context: PlanContext,
  left: Operator,
  item: Node,
  added: ColumnId[],
  isOuter: boolean,
  on: Node[],
): Operator {
  const subquery = selectOf(added.map(column), { fromClause: [item], whereClause: allOf(on) });
  if (!covers(context, [left], subquery))
    throw new Unsupported("a LATERAL join's condition refers to a table outside it");
  return applySubquery(context, "LATERAL subquery", left, subquery, added, isOuter);
}

export function applyLateral(
  context: PlanContext,
  left: Operator,
  subquery: SelectStmt,
  added: ColumnId[],
  isOuter: boolean,
  on: Node[],
): Operator {
  const alias = { aliasname: context.newColumn(), colnames: nameNodes(added) };
  const item: Node = { RangeSubselect: { lateral: true, subquery: { SelectStmt: subquery }, alias } };
  return expand(context, left, item, added, isOuter, on);
}
