import type { Node } from "libpg-query";
import { type Origin, operandOrigin } from "../lineage";
import { canChange, inputsFirst, type Operator } from "../operators";
import { column, comparedColumn, searchOperands } from "../syntax/columns";
import { groupState } from "./aggregate-states";
import type { Emitter } from "./emitter";

/** A search that a fast refresh makes. With no origins no index can serve it, and it reads all of `searched`. */
export interface Lookup {
  by: Operator;
  searched: Operator;
  origins: Origin[];
  isRange: boolean;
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
      return [lookup(by.input, { operands: by.keys.map(column) })];
    case "apply":
      return by.sources.flatMap(({ input, touches }) => {
        const holder = [...emitter.chains.values()].find(({ core }) => core === by)?.top ?? by;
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

/** The indexes that a store needs for the searches made of it, as CREATE INDEX would follow USING. */
export function storeIndexes(emitter: Emitter, holder: Operator): string[] {
  const searches = inputsFirst(emitter.root)
    .flatMap((operator) => lookupsBy(emitter, operator))
    .flatMap(({ origins, isRange }) => {
      const fields = emitter.fields(
        origins.filter((origin) => origin.holder === holder).map((origin) => origin.column),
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
