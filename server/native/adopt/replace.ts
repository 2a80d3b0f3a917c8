import { eq, sql } from "drizzle-orm";
import { mviews } from "../../catalog/schema/views";
import type { Executor } from "../../database/connect";
import { unpopulatedView } from "../../views/create";
import { storeIndexes } from "../stored-indexes";
import { copyAccess } from "../swap/access";
import { needsRows, stagedName } from "../swap/build";
import type { Survey } from "../swap/survey";
import type { Traits } from "../swap/traits";
import type { AdoptOptions } from "./plan";
import { fillMaintained, type Staged, stageMaintained } from "./stage";

/** In mviews.native_traits. */
export interface SavedTraits extends Traits {
  /** The view's name and then its columns', as they were at adoption. */
  names: string[];
}

/** The name becomes a Tidemark view. */
export async function replacing(tx: Executor, found: Survey, options: AdoptOptions): Promise<Staged> {
  const { root } = found;
  const viewId = await stageMaintained(tx, root, options);
  const isFilled = needsRows(root, found);
  if (isFilled) await fillMaintained(tx, stagedName(root));
  await storeIndexes(tx, viewId, root);
  await copyAccess(tx, root, stagedName(root));
  await tx.execute(sql`SELECT tidemark.lend_storage(${viewId}::int)`);

  const finish = async (step: Executor): Promise<number> => {
    const nativeTraits: SavedTraits = {
      ...root.traits,
      names: [root.sqlName, ...root.columns.map(({ name }) => name)],
    };
    await step.update(mviews).set({ createdName: root.sqlName, nativeTraits }).where(eq(mviews.id, viewId));
    // Until it is filled, reading it raises an error that spells out its name.
    if (!isFilled)
      await step.execute(
        sql.raw(`CREATE OR REPLACE ${unpopulatedView(root.sqlName, viewId, root.parsed.columns)}`),
      );
    const scheduled = sql`SELECT id FROM tidemark.mviews WHERE kind = 'native' AND relation = ${root.sqlName}::regclass`;
    await step.execute(
      sql`UPDATE tidemark.refresh_stats SET view_id = ${viewId} WHERE view_id IN (${scheduled})`,
    );
    await step.execute(sql`
      UPDATE tidemark.mviews v SET retention_period = old.retention_period, stats_level = old.stats_level
      FROM tidemark.mviews old WHERE v.id = ${viewId} AND old.id IN (${scheduled})`);
    await step.execute(sql`DELETE FROM tidemark.mviews WHERE id IN (${scheduled})`);
    await step.execute(sql`SELECT tidemark.save_fittings(${viewId}::int)`);
    return viewId;
  };
  return { viewId, name: root.sqlName, isFilled, successor: { ...root, isMaterialized: false }, finish };
}
