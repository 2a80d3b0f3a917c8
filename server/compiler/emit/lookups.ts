import type { Node } from "libpg-query";
import { type Origin, originOf } from "../lineage";
import { type ColumnId, inputsFirst, type Operator } from "../operators";
import { comparedColumn, comparisonBetween } from "../syntax/columns";
import { groupState } from "./aggregate-states";
import type { Emitter } from "./emitter";

/** A search that a fast refresh makes. With no origins no index can serve it, and it reads all of `searched`. */
export interface Lookup {
  by: Operator;
  searched: Operator;
  origins: Origin[];
  isRange: boolean;
}

/** The columns of `searched` that a condition compares with the other side; equalities, if there are any. */
function searchColumns(
  condition: Node[],
  searched: Operator,
  other: Operator,
): { columns: (ColumnId | undefined)[]; isRange: boolean } {
  const comparisons = condition.flatMap(
    (conjunct) => comparisonBetween(conjunct, searched.columns, other.columns) ?? [],
  );
  const equalities = comparisons.filter(({ operator }) => operator === "=");
  const used = equalities.length > 0 ? equalities : comparisons.filter(({ operator }) => operator !== "<>");
  return { columns: used.map(({ first }) => comparedColumn(first)), isRange: equalities.length === 0 };
}

export function canChange(operator: Operator): boolean {
  return inputsFirst(operator).some(
    (each) => each.kind === "scan" || (each.kind === "apply" && each.isPolled),
  );
}

export function lookupsBy(emitter: Emitter, by: Operator): Lookup[] {
  const lookup = (
    searched: Operator,
    { columns, isRange = false }: { columns: (ColumnId | undefined)[]; isRange?: boolean },
  ): Lookup => ({
    by,
    searched,
    isRange,
    origins: columns.flatMap(
      (column) => originOf(searched, column, (each) => emitter.stores.has(each)) ?? [],
    ),
  });
  switch (by.kind) {
    case "join":
      return [
        ...(canChange(by.left) || by.type !== "inner"
          ? [lookup(by.right, searchColumns(by.on, by.right, by.left))]
          : []),
        ...(canChange(by.right) ? [lookup(by.left, searchColumns(by.on, by.left, by.right))] : []),
      ];
    case "threshold":
      return [lookup(by.input, { columns: [comparedColumn(by.value)], isRange: true })];
    case "aggregate":
      return groupState(emitter, by).states.some((state) => state.isOftenStale)
        ? [lookup(by.input, { columns: by.keys })]
        : [];
    case "partition":
      return [lookup(by.input, { columns: by.keys })];
    case "apply":
      return by.sources.flatMap(({ input, touches }) => {
        const holder = [...emitter.chains.values()].find(({ core }) => core === by)?.top ?? by;
        const { columns, isRange } = searchColumns(touches, by.input, input);
        const origins = columns.flatMap((column) => (column ? { holder, column } : []));
        return [
          lookup(input, searchColumns(touches, input, by.input)),
          { by, searched: holder, isRange, origins },
        ];
      });
    default:
      return [];
  }
}

/** The indexes that a store needs for the searches made of it, as CREATE INDEX would follow USING. */
export function storeIndexes(emitter: Emitter, holder: Operator): string[] {
  const searches = inputsFirst(emitter.root)
    .flatMap((operator) => lookupsBy(emitter, operator))
    .flatMap(({ origins, isRange }) => {
      const fields = emitter.fields(
        origins.filter((origin) => origin.holder === holder).map(({ column }) => column),
      );
      // A B-tree refuses long values, and a write to a store must not fail for want of an index.
      const short = fields.filter(
        ({ isFixedLength, builtIn, isHashable }) => (isFixedLength && isHashable) || builtIn === "numeric",
      );
      if (short.length > 0)
        return `btree (${[...new Set(short.map(({ name }) => name))].slice(0, 4).join(", ")})`;
      const hashed = isRange ? undefined : fields.find(({ isHashable }) => isHashable);
      return hashed ? `hash (${hashed.name})` : [];
    });
  return [...new Set(["btree (hash)", ...searches])];
}
