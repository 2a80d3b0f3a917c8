import { type Aggregate, type ColumnId, inputsFirst, inputsOf, type Operator } from "../operators";
import { columnsIn } from "../syntax/columns";

/** The columns of tables that reach an aggregate untouched, through filters and inner joins, only to be added up. */
export function summedColumns(root: Operator): Set<ColumnId> {
  const operators = inputsFirst(root);
  const reads = operators.flatMap(inputsOf);

  function fromTables(operator: Operator, ids: ColumnId[]): ColumnId[] {
    if (reads.indexOf(operator) !== reads.lastIndexOf(operator)) return [];
    const passed = (read: ColumnId[]): ColumnId[] =>
      ids.filter((id) => operator.columns.includes(id) && !read.includes(id));
    if (operator.kind === "scan") return passed([]);
    if (operator.kind === "project")
      return fromTables(operator.input, passed(columnsIn([operator.outputs, operator.filter])));
    if (operator.kind !== "join" || operator.type !== "inner") return [];
    return inputsOf(operator).flatMap((side) => fromTables(side, passed(columnsIn(operator.on))));
  }

  function onlyAddedUp({ keys, calls }: Aggregate): ColumnId[] {
    const added: ColumnId[] = [];
    const read = [...keys, ...columnsIn(calls)];
    for (const call of calls)
      if ("argument" in call)
        (["sum", "avg", "count"].includes(call.kind) ? added : read).push(call.argument);
    return added.filter((id) => !read.includes(id));
  }

  return new Set(
    operators.flatMap((operator) =>
      operator.kind === "aggregate" ? fromTables(operator.input, onlyAddedUp(operator)) : [],
    ),
  );
}
