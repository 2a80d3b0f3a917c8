import { eq, sql } from "drizzle-orm";
import { writeAudit } from "../audit/write";
import { mviews } from "../catalog/schema/views";
import { type Database, type Executor, queryRow } from "../database/connect";
import { rolledBack } from "../database/rolled-back";
import { TidemarkError } from "../errors";
import { effectOfDrop, removeView } from "../views/drop";
import { type FoundView, findView, requireIntact } from "../views/find";
import type { SavedTraits } from "./adopt/replace";
import { keptTuning, type Tuning } from "./kept-tuning";
import { restoredIndexes } from "./stored-indexes";
import {
  createStaging,
  finishMaterialized,
  needsRows,
  stageDependents,
  stagedName,
  stageMaterialized,
} from "./swap/build";
import { type Description, describeView } from "./swap/describe";
import { prepareSession, requireSameOperators } from "./swap/session";
import { type Affected, affectedBy, requireSwappable, type Survey, survey } from "./swap/survey";
import { swap } from "./swap/swap";
import { readTablespace } from "./swap/traits";

export interface Ejection {
  name: string;
  dependents: Affected[];
  /** False for a view that REFRESH MATERIALIZED VIEW served all along, so that its callers go on as they are. */
  needsRefreshing: boolean;
  /** What the view had when it was adopted and can no longer have, each with the reason. */
  notKept: string[];
}

interface Planned {
  ejection: Ejection;
  found: Survey;
  /** The row of the view that Tidemark maintains, and that view's definition. */
  maintained: typeof mviews.$inferSelect;
  definition: Description;
  tuning: Tuning;
}

async function planEjection(tx: Executor, { id, name }: FoundView): Promise<Planned> {
  const view = await queryRow<{
    kind: string;
    oid: number;
    sourceId: number;
    reader: string | null;
  }>(
    tx,
    sql`SELECT kind, relation::oid::int8 AS oid, coalesce(source_id, id) AS "sourceId",
          (SELECT tidemark.view_name(a.id) FROM tidemark.mviews a WHERE a.source_id = v.id) AS reader
        FROM tidemark.mviews v WHERE id = ${id}`,
  );
  if (view.kind === "native")
    throw new TidemarkError(
      "not_adopted",
      `${name} is a native materialized view already.`,
      "`tidemark drop` ends its schedule.",
    );
  if (view.reader)
    throw new TidemarkError("not_adopted", `${name} only serves ${view.reader}.`, "Eject that view.");
  for (const each of new Set([id, view.sourceId]))
    await requireIntact(tx, { id: each, name }, "become a native view");
  const [maintained] = await tx.select().from(mviews).where(eq(mviews.id, view.sourceId));
  if (!maintained)
    throw new TidemarkError(
      "view_gone",
      `${name} was replaced or dropped meanwhile.`,
      "Run the command again.",
    );
  await prepareSession(tx, view.oid, maintained.pinnedSettings);
  const found = await survey(tx, view.oid);
  await requireSwappable(tx, found);
  const definition = await describeView(tx, `tidemark.v${maintained.id}_definition`);
  const tuning = await keptTuning(
    tx,
    maintained.id,
    found.root,
    maintained.nativeTraits as SavedTraits | null,
  );
  const ejection = {
    name,
    dependents: affectedBy(found),
    needsRefreshing: view.kind === "maintained",
    notKept: tuning.notKept,
  };
  return { ejection, found, maintained, definition, tuning };
}

/** The materialized view that a Tidemark view stands for. */
async function asNative(
  tx: Executor,
  { found: { root }, maintained, tuning }: Planned,
): Promise<Description> {
  const saved = maintained.nativeTraits as SavedTraits | null;
  const { isPopulated } = await queryRow<{ isPopulated: boolean }>(
    tx,
    sql`SELECT NOT EXISTS (SELECT FROM tidemark.mview_states WHERE view_id = ${maintained.id} AND last_refresh_at IS NULL) AS "isPopulated"`,
  );
  const traits = {
    storage: saved?.storage ?? (await readTablespace(tx, `tidemark.v${maintained.id}_result`)),
    columnSettings: tuning.columnSettings,
    statistics: tuning.statistics,
    indexes: await restoredIndexes(tx, maintained.id, root, saved?.indexes ?? []),
  };
  return { ...root, isMaterialized: true, isPopulated, traits };
}

async function eject(tx: Executor, view: FoundView): Promise<Ejection> {
  const planned = await planEjection(tx, view);
  const { found, maintained, definition } = planned;
  const wasAdopted = found.root.isMaterialized;
  const successor = wasAdopted ? found.root : await asNative(tx, planned);
  await createStaging(tx, successor);
  await stageMaterialized(tx, successor, definition.query);
  await requireSameOperators(tx, definition, stagedName(successor));
  await finishMaterialized(tx, successor, needsRows(successor, found));
  await stageDependents(tx, found);
  const { droppedLogs } = await effectOfDrop(tx, view);
  await swap(tx, found, {
    successor,
    dropRoot: (step) => removeView(step, view.id),
    tables: droppedLogs.map((table) => ({ table, mode: "ACCESS EXCLUSIVE" })),
    async finish(step) {
      await writeAudit(step, "eject", view.name, maintained.query);
      if (!wasAdopted) return;
      await step.update(mviews).set({ kind: "native", sourceId: null }).where(eq(mviews.id, view.id));
      // It stays in the catalog only for a schedule of its own.
      await step.execute(
        sql`DELETE FROM tidemark.mviews WHERE id = ${view.id} AND target_lag IS NULL AND cron IS NULL`,
      );
      await removeView(step, maintained.id);
    },
  });
  return planned.ejection;
}

export async function previewEjection(db: Executor, name: string): Promise<Ejection> {
  const view = await findView(db, name);
  return rolledBack(db, async (tx) => (await planEjection(tx, view)).ejection);
}

/**
 * Makes a view a native materialized view of its own query. That is built alongside in one transaction, which
 * locks only at its end, so an interruption leaves the view as it was and nothing to clean up.
 */
export async function ejectView(db: Database, name: string): Promise<Ejection> {
  const view = await findView(db, name);
  return db.transaction((tx) => eject(tx, view), { isolationLevel: "read committed" });
}
