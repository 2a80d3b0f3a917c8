import { type ColumnId, inputsOf, isStored, type Operator } from "./operators";
import { comparedColumn } from "./syntax/columns";

export interface Origin {
  /** A scan, or an operator whose rows are stored. */
  holder: Operator;
  column: ColumnId;
}

/** The table or store from which a column comes unchanged, so that an index there can find rows by it. */
export function originOf(
  operator: Operator,
  column: ColumnId | undefined,
  hasStore: (operator: Operator) => boolean = isStored,
): Origin | undefined {
  if (!column || !operator.columns.includes(column) || operator.kind === "union") return undefined;
  if (operator.kind === "scan" || hasStore(operator)) return { holder: operator, column };
  const computed = operator.kind === "project" ? operator.outputs.find(({ id }) => id === column) : undefined;
  const below = computed ? comparedColumn(computed.value) : column;
  return inputsOf(operator)
    .map((input) => originOf(input, below, hasStore))
    .find(Boolean);
}
