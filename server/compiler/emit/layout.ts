import {
  inputsFirst,
  inputsOf,
  isStored,
  type Operator,
  type Project,
  type StoredOperator,
} from "../operators";

/** A stored operator, and the projections above it that its store computes too. */
export interface StoredChain {
  core: StoredOperator;
  projections: Project[];
  top: Operator;
}

/** Decides which operators have a store. The result is keyed by the top of each chain, inputs first. */
export function layOut(root: Operator): Map<Operator, StoredChain> {
  const operators = inputsFirst(root);
  const readers = new Map(operators.map((operator): [Operator, Operator[]] => [operator, []]));
  for (const operator of operators)
    for (const input of inputsOf(operator)) readers.get(input)?.push(operator);

  const chains = new Map<Operator, StoredChain>();
  for (const core of operators.filter(isStored)) {
    const chain: StoredChain = { core, projections: [], top: core };
    while (core.kind !== "materialize") {
      const [reader, ...others] = readers.get(chain.top) ?? [];
      if (reader?.kind !== "project" || reader.multiplying.length > 0 || others.length > 0) break;
      chain.projections.push(reader);
      chain.top = reader;
    }
    chains.set(chain.top, chain);
  }
  return chains;
}
