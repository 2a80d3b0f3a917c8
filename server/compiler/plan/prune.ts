import { type ColumnId, inputsFirst, inputsOf, type Operator } from "../operators";
import { columnsIn } from "../syntax/columns";

/** Drops from an operator what only unread columns needed, and returns the columns that it still reads. */
function narrow(operator: Operator): ColumnId[] {
  const isRead = ({ id }: { id: ColumnId }): boolean => operator.columns.includes(id);
  switch (operator.kind) {
    case "project":
      operator.outputs = operator.outputs.filter(isRead);
      return [...operator.columns, ...columnsIn([operator.outputs, operator.filter])];
    case "expand":
      return [...operator.columns, ...columnsIn([operator.item, operator.on])];
    case "join":
      return [...operator.columns, ...columnsIn(operator.on)];
    case "threshold":
      return [...operator.columns, ...columnsIn(operator.test)];
    case "union":
      return operator.branches.flatMap(({ values }) =>
        operator.columns
          .map((id) => values[id])
          .map((value) => (typeof value === "object" ? value.nullLike : (value ?? ""))),
      );
    case "aggregate":
      operator.calls = operator.calls.filter(isRead);
      return [
        ...operator.keys,
        ...columnsIn(operator.calls),
        ...operator.calls.flatMap((call) => ("argument" in call ? call.argument : [])),
      ];
    case "partition":
      operator.outputs = operator.outputs.filter(isRead);
      return [
        ...operator.columns,
        ...operator.keys,
        ...operator.inputOrder.map((key) => key.column),
        ...columnsIn([operator.outputs, operator.clauses]),
      ];
    case "apply":
      return [...operator.columns, ...columnsIn(operator.subquery)];
    default:
      return operator.columns;
  }
}

/** Narrows every operator, in place, to the columns that something above it reads. Logs then hold no others. */
export function prune(root: Operator): void {
  const wanted = new Map<Operator, Set<ColumnId>>([[root, new Set(root.columns)]]);
  for (const operator of inputsFirst(root).toReversed()) {
    const multiplying = operator.kind === "project" ? operator.multiplying : [];
    operator.columns = operator.columns.filter(
      (id) => wanted.get(operator)?.has(id) || multiplying.includes(id),
    );
    const read = narrow(operator);
    for (const input of inputsOf(operator))
      wanted.set(input, new Set([...(wanted.get(input) ?? []), ...read]));
  }
}
