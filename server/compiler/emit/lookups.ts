import type { Node } from "libpg-query";
import { type Origin, operandOrigin, originOf } from "../lineage";
import { canChange, inputsFirst, inputsOf, isStored, type Operator, type Partition } from "../operators";
import { asColumn, column, comparedColumn, searchOperands } from "../syntax/columns";
import { as } from "../syntax/tree";
import { groupState } from "./aggregate-states";
import type { Emitter } from "./emitter";
import type { Field } from "./fields";

/** A search that a fast refresh makes. With no origins no index can serve it, and it reads all of `searched`. */
export interface Lookup {
  by: Operator;
  searched: Operator;
  origins: Origin[];
  isRange: boolean;
  /** If it wants rows in order: the origins, each with its direction. */
  order?: string[];
}

const MOST_INDEXED = 4;

/** Built-in types that have equality but no order. */
const UNORDERED = ["xid", "cid", "aclitem"];

/** A B-tree refuses long values, and a write to a store must not fail for want of an index. */
const isShort = ({ isFixedLength, builtIn, isHashable }: Field): boolean =>
  (isFixedLength && isHashable && !UNORDERED.includes(builtIn ?? "")) || builtIn === "numeric";

/** A LIMIT finds its first rows in the store beneath it, by as many of its sort keys as an index can hold. */
function firstRowsLookup(emitter: Emitter, by: Partition): Lookup {
  const origins: Origin[] = [];
  const order: string[] = [];
  for (const key of (by.clauses.sortClause ?? []).slice(0, MOST_INDEXED).map((node) => as("SortBy", node))) {
    const origin = originOf(by.input, asColumn(key?.node), (each) => emitter.stores.has(each));
    const isInOneStore =
      origin && emitter.stores.has(origin.holder) && origin.holder === (origins[0] ?? origin).holder;
    if (!isInOneStore || key?.useOp || !isShort(emitter.field(origin.column))) break;
    const nulls = /FIRST|LAST/.exec(key?.sortby_nulls ?? "");
    origins.push(origin);
    order.push(
      `${origin.column}${key?.sortby_dir === "SORTBY_DESC" ? " DESC" : ""}${nulls ? ` NULLS ${nulls}` : ""}`,
    );
  }
  return { by, searched: by.input, origins, isRange: true, order };
}

export function lookupsBy(emitter: Emitter, by: Operator): Lookup[] {
  const lookup = (
    searched: Operator,
    { operands, isRange = false }: { operands: Node[]; isRange?: boolean },
  ): Lookup => ({
    by,
    searched,
    isRange,
    origins: operands.flatMap(
      (operand) => operandOrigin(searched, operand, (each) => emitter.stores.has(each)) ?? [],
    ),
  });
  switch (by.kind) {
    case "join":
      return [
        ...(canChange(by.left) || by.type !== "inner"
          ? [lookup(by.right, searchOperands(by.on, by.right.columns, by.left.columns))]
          : []),
        ...(canChange(by.right)
          ? [lookup(by.left, searchOperands(by.on, by.left.columns, by.right.columns))]
          : []),
      ];
    case "threshold":
      return [lookup(by.input, { operands: [by.searched], isRange: !by.isEquality })];
    case "aggregate":
      return groupState(emitter, by).states.some((state) => state.isOftenStale)
        ? [lookup(by.input, { operands: by.keys.map(column) })]
        : [];
    case "partition":
      return [
        by.clauses.limitCount && by.keys.length === 0
          ? firstRowsLookup(emitter, by)
          : lookup(by.input, { operands: by.keys.map(column) }),
      ];
    case "apply":
      return by.sources.flatMap(({ input, touches }) => {
        const holder = emitter.chains.values().find(({ core }) => core === by)?.top ?? by;
        const { operands, isRange } = searchOperands(touches, by.input.columns, input.columns);
        const origins = operands.map(comparedColumn).flatMap((id) => (id ? { holder, column: id } : []));
        return [
          lookup(input, searchOperands(touches, input.columns, by.input.columns)),
          { by, searched: holder, isRange, origins },
        ];
      });
    default:
      return [];
  }
}

export function allLookups(emitter: Emitter): Lookup[] {
  return inputsFirst(emitter.root).flatMap((operator) => lookupsBy(emitter, operator));
}

/** The base tables that reading an operator's rows reaches. */
export function tablesUnder(operator: Operator): string[] {
  if (operator.kind === "scan") return [operator.table.sqlName];
  return isStored(operator) ? [] : [...new Set(inputsOf(operator).flatMap(tablesUnder))];
}

/** The indexes that a store needs for the searches made of it, as CREATE INDEX would follow USING. */
export function storeIndexes(emitter: Emitter, holder: Operator): string[] {
  const searches = allLookups(emitter).flatMap(({ origins, isRange, order }) => {
    if (order) return origins[0]?.holder === holder ? `btree (${order.join(", ")}) WHERE shown` : [];
    const fields = emitter.fields(
      origins.filter((origin) => origin.holder === holder).map((origin) => origin.column),
    );
    const short = fields.filter(isShort);
    if (short.length > 0)
      return `btree (${[...new Set(short.map(({ name }) => name))].slice(0, MOST_INDEXED).join(", ")})`;
    const hashed = isRange ? undefined : fields.find(({ isHashable }) => isHashable);
    return hashed ? `hash (${hashed.name})` : [];
  });
  return [...new Set(["btree (hash)", ...searches])];
}
