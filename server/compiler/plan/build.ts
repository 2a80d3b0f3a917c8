import type { Node } from "libpg-query";
import type { ColumnId, Join, Operator, Output, Project } from "../operators";
import { inputsOf, isStored } from "../operators";
import { asColumn } from "../syntax/columns";
import { treeKey } from "../syntax/tree";
import type { PlanContext } from "./context";

export function single(): Operator {
  return { kind: "single", columns: [] };
}

export function project(input: Operator, outputs: Output[], columns = outputs.map(({ id }) => id)): Project {
  return { kind: "project", input, filter: [], outputs, columns, multiplying: [] };
}

export function filter(input: Operator, conjuncts: Node[]): Operator {
  return conjuncts.length > 0 ? { ...project(input, [], input.columns), filter: conjuncts } : input;
}

/** Adds a column for each value that is not one already, and returns the column of every value. */
export function compute(context: PlanContext, input: Operator, values: Node[]): [Operator, ColumnId[]] {
  const added = new Map<string, Output>();
  const ids = values.map((value) => {
    const output = added.get(treeKey(value)) ?? { id: asColumn(value) ?? context.newColumn(), value };
    if (!asColumn(value)) added.set(treeKey(value), output);
    return output.id;
  });
  const outputs = [...added.values()];
  if (outputs.length === 0) return [input, ids];
  const multiplying = outputs.filter(({ value }) => context.returnsSet(value)).map(({ id }) => id);
  return [
    { ...project(input, outputs, [...input.columns, ...outputs.map(({ id }) => id)]), multiplying },
    ids,
  ];
}

export function join(type: Join["type"], left: Operator, right: Operator, on: Node[]): Join {
  const columns = type === "inner" || type === "left" ? [...left.columns, ...right.columns] : left.columns;
  return { kind: "join", type, left: searchable(left), right: searchable(right), on, columns };
}

export function materialize(input: Operator): Operator {
  return { kind: "materialize", input, columns: input.columns };
}

/** Projections that keep one row per row can be computed inside the store beneath them. */
export function endsInStore(operator: Operator): boolean {
  if (operator.kind === "project") return operator.multiplying.length === 0 && endsInStore(operator.input);
  return ["aggregate", "partition", "apply"].includes(operator.kind);
}

/** For an input that will be read whole, which a fast refresh must not do to a base table. */
export function maintained(input: Operator): Operator {
  const reachesTable = (operator: Operator): boolean =>
    operator.kind === "scan" || (!isStored(operator) && inputsOf(operator).some(reachesTable));
  return reachesTable(input) ? materialize(input) : input;
}

/** For an input that will be searched by key. PostgreSQL cannot push a join into a filtered UNION ALL. */
export function searchable(input: Operator): Operator {
  if (input.kind === "union") return materialize(input);
  if (input.kind !== "project" && input.kind !== "expand") return input;
  const below = searchable(input.input);
  return below === input.input ? input : { ...input, input: below };
}
