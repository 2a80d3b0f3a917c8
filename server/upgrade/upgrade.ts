import { sql } from "drizzle-orm";
import { installCatalog } from "../catalog/install";
import type { PublicationConsent } from "../catalog/publications";
import { setupTransaction } from "../catalog/setup-transaction";
import type { CatalogStatus } from "../catalog/status";
import { type Database, queryRows } from "../database/connect";
import { describeError, type Problem } from "../errors";
import { renewPlan } from "../views/recompile";
import { refreshView } from "../views/refresh";

export interface Upgrade {
  before: CatalogStatus;
  /** The views whose SQL changed, and whose next refresh is therefore complete. */
  recompiled: string[];
  /** The views that a schema-only restore had left without catalog rows. They have been refreshed. */
  recovered: string[];
  failed: { name: string; error: Problem }[];
}

/**
 * Installs or migrates the catalog, then renews each plan that another build compiled, in a transaction of
 * its own. Until then such a view is refreshed from its definition, so it is safe to stop half-way.
 */
export async function upgrade(db: Database, consent: PublicationConsent = {}): Promise<Upgrade> {
  const done: Upgrade = {
    before: await installCatalog(db, consent),
    recompiled: [],
    recovered: [],
    failed: [],
  };
  const views = await queryRows<{ id: number; name: string; isRecovered: boolean }>(
    db,
    sql`SELECT v.id, tidemark.view_name(v.id) AS name, v.compiled_by IS NULL AS "isRecovered"
        FROM tidemark.mviews v, tidemark.settings s
        WHERE v.kind = 'maintained' AND v.compiled_by IS DISTINCT FROM s.routines_hash AND tidemark.view_is_intact(v.id)
        ORDER BY v.log_kind NULLS LAST, v.id`,
  );
  const attempt = (name: string, work: Promise<unknown>): Promise<unknown> =>
    work.catch((error: unknown) => void done.failed.push({ name, error: describeError(error) }));
  const unfilled: typeof views = [];
  for (const view of views) {
    const changed = await attempt(
      view.name,
      setupTransaction(db, (tx) => renewPlan(tx, view.id)),
    );
    if (changed && view.isRecovered) unfilled.push(view);
    else if (changed) done.recompiled.push(view.name);
  }
  for (const { name } of unfilled) {
    if (await attempt(name, refreshView(db, name, { nested: true }))) done.recovered.push(name);
  }
  return done;
}
