import type { FuncCall, Node } from "libpg-query";
import type { DefinitionFacts, Routine } from "../facts";
import type { ColumnId, Operator, SortKey } from "../operators";
import { columnsIn } from "../syntax/columns";
import { findAll, nameParts } from "../syntax/tree";
import { Unsupported } from "../unsupported";

/** A planned query: an operator, which of its columns the query returns, and the order that it asked for. */
export interface Relation {
  operator: Operator;
  outputs: ColumnId[];
  names: string[];
  order: SortKey[];
}

/** What the planning of one view shares. */
export class PlanContext {
  private columnCount = 0;
  /** Operators that subqueries read, by the table name that stands for each. */
  readonly sources = new Map<string, Operator>();
  readonly inlinedViews = new Map<string, Relation>();
  /** Aliases that some query uses as a whole row, as in `json_agg(t)`. */
  readonly wholeRowAliases = new Set<string>();

  constructor(readonly facts: DefinitionFacts) {}

  newColumn(): ColumnId {
    return `c${++this.columnCount}`;
  }

  /** A FROM item by which a subquery reads an operator. */
  sourceItem(operator: Operator): Node {
    const relname = `source_${this.sources.size + 1}`;
    this.sources.set(relname, operator);
    return { RangeVar: { relname, inh: true, relpersistence: "p" } };
  }

  /** The columns that a resolved tree needs from outside itself. */
  freeColumns(tree: unknown): ColumnId[] {
    const own = new Set([
      ...findAll("RangeVar", tree).flatMap(({ relname }) => this.sources.get(relname ?? "")?.columns ?? []),
      ...[...findAll("RangeSubselect", tree), ...findAll("RangeFunction", tree)].flatMap(({ alias }) => [
        alias?.aliasname,
        ...nameParts(alias?.colnames),
      ]),
    ]);
    return columnsIn(tree).filter((id) => id !== "*" && !own.has(id));
  }

  /** The functions that a call by this name may mean, of those that the definition uses. */
  routinesFor(call: FuncCall): Routine[] {
    const name = nameParts(call.funcname).at(-1);
    return this.facts.routines.filter((routine) => routine.name === name);
  }

  isBuiltIn(call: FuncCall): boolean {
    return this.routinesFor(call).every(({ isBuiltIn }) => isBuiltIn);
  }

  isAggregate(call: FuncCall): boolean {
    const kinds = new Set(this.routinesFor(call).map(({ kind }) => kind));
    if (kinds.has("aggregate") && kinds.has("function")) {
      throw new Unsupported(
        `it uses ${nameParts(call.funcname).join(".")} both as an aggregate and as a function`,
      );
    }
    return !call.over && kinds.has("aggregate");
  }

  returnsSet(tree: unknown): boolean {
    return findAll("FuncCall", tree, "SubLink").some((call) =>
      this.routinesFor(call).some((r) => r.returnsSet),
    );
  }

  /** Whether it calls an aggregate, a window function or GROUPING, and so cannot be moved to another query level. */
  needsOtherRows(tree: unknown): boolean {
    const calls = findAll("FuncCall", tree, "SubLink");
    return (
      calls.some((call) => call.over || this.isAggregate(call)) ||
      findAll("GroupingFunc", tree, "SubLink").length > 0
    );
  }

  hasAggregate(tree: unknown): boolean {
    return findAll("FuncCall", tree, "SubLink").some((call) => this.isAggregate(call));
  }
}
