import type { SelectStmt } from "libpg-query";
import type { DefinitionFacts } from "../facts";
import { inputsFirst, type Operator } from "../operators";
import { column } from "../syntax/columns";
import { parseSelect } from "../syntax/text";
import { Unsupported } from "../unsupported";
import { endsInStore, materialize, project } from "./build";
import { storeClockPartners } from "./clock-rows";
import { guardClockText } from "./clock-text";
import { PlanContext } from "./context";
import { prune } from "./prune";
import { requirePure } from "./purity";
import { storeSearchKeys } from "./search-keys";
import { planQuery } from "./select";

/** Each join's delta repeats the joins beneath it, so generated SQL grows with the square of their number. */
const MAX_TABLE_READS = 100;

/** The operators that compute a query. The root has the query's columns, in order, and is always stored. */
export function planView(facts: DefinitionFacts, select: SelectStmt): Operator {
  if (facts.obstacle) throw new Unsupported(facts.obstacle);
  const inlined = facts.relations.flatMap(({ definition }) => (definition ? [parseSelect(definition)] : []));
  requirePure(facts, [select, ...inlined]);

  const context = new PlanContext(facts);
  const { operator, outputs } = planQuery(context, guardClockText(facts, select));
  const returned = project(
    operator,
    outputs.map((id) => ({ id: context.newColumn(), value: column(id) })),
  );
  const root = endsInStore(returned) ? returned : materialize(returned);
  if (inputsFirst(root).filter(({ kind }) => kind === "scan").length > MAX_TABLE_READS) {
    throw new Unsupported(`it reads tables in more than ${MAX_TABLE_READS} places`);
  }
  storeSearchKeys(context, root);
  prune(root);
  storeClockPartners(root);
  return root;
}
