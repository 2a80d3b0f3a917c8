import type { Node } from "libpg-query";
import { type ColumnId, inputsOf, isStored, type Operator } from "./operators";
import { asColumn, comparedColumn } from "./syntax/columns";

export interface Origin {
  /** A scan, or an operator whose rows are stored. */
  holder: Operator;
  column: ColumnId;
}

type HasStore = (operator: Operator) => boolean;

/** The table or store from which a column comes unchanged, so that an index there can find rows by it. */
export function originOf(
  operator: Operator,
  column: ColumnId | undefined,
  hasStore: HasStore = isStored,
): Origin | undefined {
  if (!column || !operator.columns.includes(column) || operator.kind === "union") return undefined;
  if (operator.kind === "scan" || hasStore(operator)) return { holder: operator, column };
  const computed = operator.kind === "project" ? operator.outputs.find(({ id }) => id === column) : undefined;
  return inputsOf(operator)
    .map((input) =>
      computed ? operandOrigin(input, computed.value, hasStore) : originOf(input, column, hasStore),
    )
    .find(Boolean);
}

function typeAt({ holder, column }: Origin): string | undefined {
  return holder.kind === "scan"
    ? holder.table.types[holder.table.columns.indexOf(holder.names[column] ?? "")]
    : undefined;
}

/** The same for one side of a comparison. An index sees through a cast to text only from varchar. */
export function operandOrigin(
  operator: Operator,
  operand: Node | undefined,
  hasStore?: HasStore,
): Origin | undefined {
  const origin = originOf(operator, comparedColumn(operand), hasStore);
  return origin && (asColumn(operand) || ["text", "varchar"].includes(typeAt(origin) ?? "text"))
    ? origin
    : undefined;
}

/** The base type of a column that comes unchanged from a table. */
export function scannedType(operator: Operator, column: ColumnId): string | undefined {
  const origin = originOf(operator, column);
  return origin && typeAt(origin);
}
