import { sql } from "drizzle-orm";
import { loadModule } from "libpg-query";
import { catalogStatus } from "../../catalog/status";
import { attempt, loggedColumnsOf } from "../../compiler/compile";
import { Emitter } from "../../compiler/emit/emitter";
import { explainPlan } from "../../compiler/explain";
import { inputsFirst } from "../../compiler/operators";
import { planView } from "../../compiler/plan/plan-view";
import { describeDefinition } from "../../compiler/probe/describe-definition";
import { parseSelect } from "../../compiler/syntax/text";
import { required } from "../../compiler/syntax/tree";
import { type Executor, queryRows } from "../../database/connect";
import { rolledBack } from "../../database/rolled-back";
import { describeError, TidemarkError } from "../../errors";
import { withoutCatalog } from "./inline-routines";
import { readTypes } from "./read-types";

export interface Verdict {
  /** Null if the view could not be examined. */
  fast: boolean | null;
  /** Why it is not fast, or a reservation if it is. */
  reason: string | null;
  /** The columns that each table's log would hold. */
  logs: Record<string, string[]>;
  /** SQL for the missing indexes that would make a fast refresh cheaper. */
  indexes: string[];
}

export const NO_PLAN = { logs: {}, indexes: [] };

async function mayUseCatalog(tx: Executor): Promise<boolean> {
  const owned = await queryRows(
    tx,
    sql`SELECT FROM pg_namespace WHERE nspname = 'tidemark' AND pg_has_role(nspowner, 'USAGE')`,
  );
  return owned.length > 0 && (await catalogStatus(tx)).state === "current";
}

async function plan(tx: Executor, name: string): Promise<Verdict> {
  const probe = (await mayUseCatalog(tx)) ? tx : withoutCatalog(tx);
  const facts = await describeDefinition(probe, name);
  const root = planView(facts, parseSelect(facts.text));
  if (root.columns.length === 0) throw new TidemarkError("invalid_query", "it has no columns");
  const types = await readTypes(probe, root);
  const resultTypes = root.columns.map((id) => required(types.get(id)));
  const { indexes } = explainPlan(new Emitter(root, types, "assessed", resultTypes));
  const polled = facts.relations.find(({ kind }) => kind === "materialized view");
  return {
    fast: true,
    reason: polled ? `${polled.sqlName} has no log, so each refresh reads it again` : null,
    logs: Object.fromEntries(loggedColumnsOf(inputsFirst(root))),
    indexes,
  };
}

/** A lock or a right that this session lacks says nothing about the view. */
function unexamined(error: unknown): never {
  const { code, message } = describeError(error);
  if (code === "55P03")
    throw new TidemarkError("locked", "it or one of its tables is locked, perhaps by a REFRESH");
  throw code === "42501" ? new TidemarkError("missing_rights", message) : error;
}

/** Runs the compiler's planner on a native materialized view. It only reads, and needs no catalog. */
export async function assessView(db: Executor, name: string): Promise<Verdict> {
  await loadModule();
  try {
    return await rolledBack(db, async (tx) => {
      await tx.execute(sql`SET LOCAL transaction_read_only = on; SET LOCAL lock_timeout = '200ms';
        SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off`);
      const verdict = await attempt(tx, (trial) => plan(trial, name).catch(unexamined));
      return typeof verdict === "string" ? { fast: false, reason: verdict, ...NO_PLAN } : verdict;
    });
  } catch (error) {
    if (!(error instanceof TidemarkError)) throw error;
    return { fast: null, reason: error.message, ...NO_PLAN };
  }
}
