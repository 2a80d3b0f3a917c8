import { sql } from "drizzle-orm";
import { type PublicationConsent, requirePublicationConsent } from "../../catalog/publications";
import { type Database, type Executor, queryRow } from "../../database/connect";
import { rolledBack } from "../../database/rolled-back";
import { TidemarkError } from "../../errors";
import type { NewView } from "../../views/create";
import { type Explanation, explainQuery } from "../../views/explain";
import { requireSchedule, type Schedule } from "../../views/schedule/schedule";
import { findNative } from "../find";
import { mustStayRealTime } from "../kind";
import { prepareSession } from "../swap/session";
import { type Affected, affectedBy, requireSwappable, type Survey, survey } from "../swap/survey";
import { type FoundCalls, findRefreshCalls } from "./refresh-calls";
import { requireNoGainInRights } from "./rights";

/** The schedule is that of the view which Tidemark maintains. */
export interface AdoptOptions
  extends PublicationConsent,
    Schedule,
    Pick<NewView, "log" | "realTime" | "refresh"> {
  /** The name becomes a Tidemark view, on which REFRESH MATERIALIZED VIEW fails. */
  replace?: boolean;
  /** Go ahead although every refresh will be complete. */
  allowComplete?: boolean;
}

export interface AdoptionPlan extends FoundCalls {
  name: string;
  replace: boolean;
  owner: string;
  explanation: Explanation;
  indexes: string[];
  dependents: Affected[];
}

async function requireNotAdopted(tx: Executor, { oid, name }: { oid: number; name: string }): Promise<void> {
  const { isAdopted } = await queryRow<{ isAdopted: boolean }>(
    tx,
    sql`SELECT EXISTS (SELECT FROM tidemark.mviews WHERE id = tidemark.native_id(${oid}::int8::regclass) AND kind = 'adopted') AS "isAdopted"`,
  );
  if (isAdopted)
    throw new TidemarkError(
      "already_adopted",
      `${name} is adopted already.`,
      "To adopt it another way, eject it first.",
    );
}

/** Leaves `tx` ready for the adoption, or throws the reason against it. */
export async function planAdoption(
  tx: Executor,
  name: string,
  options: AdoptOptions,
): Promise<{ plan: AdoptionPlan; found: Survey }> {
  const { replace = false } = options;
  const view = await findNative(tx, name);
  if (!replace && options.realTime === false) throw mustStayRealTime(view.name);
  await requireSchedule(tx, options);
  await requireNotAdopted(tx, view);
  await requirePublicationConsent(tx, options);
  await prepareSession(tx, view.oid);
  const found = await survey(tx, view.oid);
  const { root } = found;
  await requireSwappable(tx, found);
  // Explaining plans the query, which may run its functions.
  await requireNoGainInRights(tx, root, { isFast: true, movesIndexes: replace });
  const explanation = await explainQuery(tx, root.query);
  if (!explanation.fast && !options.allowComplete) {
    throw new TidemarkError(
      "not_fast",
      `${view.name} cannot be refreshed fast, so adopting it would gain nothing: ${explanation.reasons.join("; ")}.`,
      "Change that, schedule it as it is with `tidemark alter`, or pass --allow-complete.",
    );
  }
  if (!explanation.fast) await requireNoGainInRights(tx, root, { isFast: false, movesIndexes: replace });
  const plan = {
    name: view.name,
    replace,
    owner: root.owner,
    explanation,
    indexes: root.traits.indexes.map((index) => index.name),
    dependents: affectedBy(found),
    ...(replace ? await findRefreshCalls(tx, root) : { calls: [], notSearched: [] }),
  };
  return { plan, found };
}

/** The dry run. It makes every check that adoption does, and blocks nobody. */
export function previewAdoption(
  db: Database,
  name: string,
  options: AdoptOptions = {},
): Promise<AdoptionPlan> {
  return rolledBack(db, async (tx) => (await planAdoption(tx, name, options)).plan);
}
