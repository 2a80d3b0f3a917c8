import type { Emitter } from "../emit/emitter";
import { type Aggregate, type ColumnId, inputsOf, type Operator, type Project } from "../operators";
import { asColumn, columnsIn } from "../syntax/columns";

/** Whether some filter on an aggregate's groups looks at their keys alone. PostgreSQL applies such a one first. */
function filtersByKeys({ calls }: Aggregate, projections: Project[]): boolean {
  const aggregated = new Set<ColumnId>(calls.map(({ id }) => id));
  const isAggregated = (tree: unknown): boolean => columnsIn(tree).some((id) => aggregated.has(id));
  return projections.some(({ filter, outputs }) => {
    for (const { id, value } of outputs) if (isAggregated(value)) aggregated.add(id);
    return !filter.every(isAggregated);
  });
}

/**
 * Whether a plan computes values for rows that the query discards first, by a join or a filter on groups.
 * A refresh can recover if one of them fails, but a merge is a plain query and cannot.
 */
export function computesEarly(emitter: Emitter, core: Operator, projections: Project[]): boolean {
  const search = (operator: Operator, isEarly: boolean): boolean => {
    if (emitter.stores.has(operator)) return false;
    const computes =
      operator.kind === "project" &&
      operator.outputs.some(({ value }) => !asColumn(value) && columnsIn(value).length > 0);
    return (
      (isEarly && computes) ||
      inputsOf(operator).some((input) => search(input, isEarly || operator.kind === "join"))
    );
  };
  return inputsOf(core).some((input) =>
    search(input, core.kind === "aggregate" && filtersByKeys(core, projections)),
  );
}
