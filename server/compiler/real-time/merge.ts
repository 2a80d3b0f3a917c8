import type { Emitter } from "../emit/emitter";
import { showsDomain } from "../emit/store";
import { isPolled, type Scan } from "../operators";
import { required } from "../syntax/tree";
import { directScans } from "./direct-scans";
import { computesEarly } from "./early-expressions";
import { inlineDelta } from "./inline-delta";
import { mergeGroups } from "./merge-groups";
import { mergeRows } from "./merge-rows";

/** The rows that one log has removed. */
export interface Removals {
  log: string;
  objects: string[];
  /** A test of a stored row, given the log's rows. It has a single operator. */
  mayHit(logRows: string): string;
}

/** Stored rows and pending log rows, combined by one plain query. */
export interface Merge {
  /** Returns the root's columns. It may read `changes`, the rows of changesFunction(). */
  query: string;
  /** It is too slow once the logs have removed more rows than this. */
  mostRemoved: number | null;
  /** If the query accounts for only some stored rows: those that one of these may hit. */
  removals?: Removals[];
}

/** `pending` gives the names under which the query reads its scans' log rows. */
export function planMerge(
  emitter: Emitter,
  prefix: string,
): (Merge & { pending: Map<Scan, string> }) | undefined {
  const { core, projections } = required(emitter.chains.get(emitter.root));
  const { store } = required(emitter.stores.get(emitter.root));
  // A cast to a domain checks its constraints, which an outer join's NULL need not meet.
  if ((core.kind !== "aggregate" && core.kind !== "materialize") || showsDomain(store) || isPolled(core))
    return undefined;

  const pending = new Map(directScans(emitter, core.input).map((scan, index) => [scan, `log${index + 1}`]));
  if (pending.size === 0 || computesEarly(emitter, core, projections)) return undefined;
  const delta = inlineDelta(emitter, core.input, pending);
  const merge =
    core.kind === "aggregate"
      ? mergeGroups(emitter, core, projections, store, delta)
      : mergeRows(emitter, core, store, delta, pending, prefix);
  return merge && { ...merge, pending };
}
