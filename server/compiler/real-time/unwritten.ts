import { quoteLiteral } from "../../database/quote";
import { settingClauses, type Target } from "../emit/definitions";
import { Emitter } from "../emit/emitter";
import { NO_NOTES } from "../emit/notes";
import { type Batch, rowsOf, whenAny } from "../emit/program";
import { list, unionAll } from "../emit/render";
import { type Logs, PLANNING, STEP_VARIABLES, type StepWriter } from "../emit/steps";
import type { Operator } from "../operators";
import { required } from "../syntax/tree";

export const ADDS_ROW = "action IN ('insert', 'update')";
export const REMOVES_ROW = "action IN ('delete', 'update')";

/** Emits a fast refresh that writes nothing: later steps read each store with its changes laid over it. */
export class UnwrittenEmitter extends Emitter {
  private readonly changes = new Map<Operator, Batch>();

  override maintain(operator: Operator): Batch {
    const batch = this.changes.get(operator) ?? required(this.stores.get(operator)).changes();
    this.changes.set(operator, batch);
    return batch;
  }

  override rows(operator: Operator): string {
    const store = this.stores.get(operator)?.store;
    if (!store) return super.rows(operator);
    const changes = this.maintain(operator);
    const columns = list(operator.columns, "shown");
    // A join reaches the store's indexes only through a branch that has no WHERE of its own.
    const both = unionAll([
      `SELECT ${columns}, ctid AS tid FROM ${store.table}`,
      whenAny([changes], `SELECT ${columns}, NULL::tid AS tid FROM (${rowsOf(changes)}) c WHERE ${ADDS_ROW}`),
    ]);
    return `SELECT ${list(operator.columns)} FROM (${both}) s
      WHERE shown AND (tid NOT IN (SELECT tid FROM (${rowsOf(changes)}) c WHERE ${REMOVES_ROW})) IS NOT FALSE`;
  }
}

/** A function that any reader may run, but only through the view, since nothing else can give it the key. */
export function readerFunction(
  target: Target,
  signature: string,
  returns: string,
  variables: string[],
  body: string,
): string {
  const text = [
    "DECLARE",
    `since tidemark.log_position := tidemark.position_to_read(key, ${target.viewId});`,
    ...STEP_VARIABLES,
    ...variables,
    "BEGIN",
    body,
    "END",
  ];
  return `CREATE FUNCTION ${signature} RETURNS SETOF ${returns} LANGUAGE plpgsql STABLE SECURITY DEFINER
    ${settingClauses(target, { ...PLANNING, jit: "off" })} AS ${quoteLiteral(text.join("\n  "))}`;
}

/**
 * Returns the changes that a fast refresh would make to the result. If that fails and the caller has said that
 * it `may_fail`, it returns one row whose action is `failed`, and the definition has the last word.
 */
export function changesFunction(target: Target, steps: StepWriter, result: Batch, logs: Logs): string {
  const type = steps.typeOf(result);
  const batches = steps.program.steps.flatMap((step) => ("batch" in step ? step.batch : []));
  return readerFunction(
    target,
    `tidemark.${target.prefix}_read_changes(key uuid, may_fail boolean)`,
    type,
    [`failure ${type};`, ...batches.map((batch) => steps.declaration(batch))],
    `${steps.program.steps.map((step) => steps.statement(step, logs, NO_NOTES)).join("\n  ")}
  RETURN QUERY SELECT * FROM unnest(${result.name});
EXCEPTION WHEN OTHERS OR assert_failure THEN
  IF NOT may_fail THEN RAISE; END IF;
  PERFORM set_config('tidemark.last_read', 'pinned query: applying its changes failed: ' || SQLSTATE, false);
  failure.action := 'failed';
  RETURN NEXT failure;`,
  );
}
