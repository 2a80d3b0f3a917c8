import { type SQL, sql } from "drizzle-orm";
import { setupTransaction } from "../catalog/setup-transaction";
import { type Database, type Executor, queryRows } from "../database/connect";
import { TidemarkError } from "../errors";
import { type Ejection, ejectView, previewEjection } from "./eject";

export interface Uninstallation {
  /** In the order in which they become native. */
  views: Ejection[];
  /** Native views that Tidemark refreshes, and that nothing will. */
  schedules: string[];
  /** The tables that lose their logs and triggers. */
  tables: string[];
  /** The functions whose text names something in the schema, which PostgreSQL does not keep track of. */
  callers: string[];
}

async function names(db: Executor, query: SQL): Promise<string[]> {
  return (await queryRows<{ name: string }>(db, query)).map(({ name }) => name);
}

/** Upstream first, because ejecting a view rebuilds the native views that read it. */
function viewsToEject(db: Executor): Promise<string[]> {
  return names(
    db,
    sql`SELECT tidemark.view_name(v.id) AS name
        FROM unnest(tidemark.upstream_first(ARRAY(SELECT id FROM tidemark.mviews), false)) WITH ORDINALITY AS listed (id, place)
        JOIN tidemark.mviews v USING (id)
        WHERE v.kind <> 'native' AND v.replaces_id IS NULL AND tidemark.view_relation(v.id) IS NOT NULL
          AND NOT EXISTS (SELECT FROM tidemark.mviews a WHERE a.source_id = v.id)
        ORDER BY place`,
  );
}

/** Dropping the schema would take these with it. */
async function requireNoOutsiders(db: Executor): Promise<void> {
  const outsiders = await names(
    db,
    sql`WITH own (class, oid) AS (
          SELECT tableoid, oid FROM pg_class WHERE relnamespace = 'tidemark'::regnamespace
          UNION ALL SELECT tableoid, oid FROM pg_proc WHERE pronamespace = 'tidemark'::regnamespace
          UNION ALL SELECT tableoid, oid FROM pg_type WHERE typnamespace = 'tidemark'::regnamespace)
        SELECT DISTINCT pg_describe_object(coalesce(c.tableoid, d.classid), coalesce(c.oid, d.objid), d.objsubid) AS name
        FROM own JOIN pg_depend d ON (d.refclassid, d.refobjid, d.deptype) = (own.class, own.oid, 'n')
        LEFT JOIN pg_rewrite r ON (r.tableoid, r.oid) = (d.classid, d.objid)
        LEFT JOIN pg_class c ON c.oid = r.ev_class
        WHERE d.classid <> 'pg_trigger'::regclass
          AND coalesce((pg_identify_object(d.classid, d.objid, 0)).schema,
                       (pg_identify_object_as_address(d.classid, d.objid, 0)).object_names[1]) <> 'tidemark'
          AND NOT EXISTS (SELECT FROM tidemark.mviews v WHERE v.relation = c.oid AND v.kind <> 'native')
        ORDER BY 1`,
  );
  if (outsiders.length === 0) return;
  throw new TidemarkError(
    "catalog_has_dependents",
    `Tidemark's schema is used by ${outsiders.join(", ")}.`,
    "Drop or change those first.",
  );
}

/** Also refuses what would stop the uninstallation half-way. */
export async function previewUninstall(db: Executor): Promise<Uninstallation> {
  await requireNoOutsiders(db);
  const views: Ejection[] = [];
  for (const name of await viewsToEject(db)) views.push(await previewEjection(db, name));
  return {
    views,
    schedules: await names(
      db,
      sql`SELECT tidemark.view_name(id) AS name FROM tidemark.mviews
          WHERE kind <> 'maintained' AND (target_lag IS NOT NULL OR cron IS NOT NULL) ORDER BY 1`,
    ),
    tables: await names(db, sql`SELECT tidemark.log_name(id) AS name FROM tidemark.mlogs ORDER BY 1`),
    callers: await names(
      db,
      sql`SELECT (pg_identify_object(tableoid, oid, 0)).identity AS name FROM pg_proc
          WHERE pronamespace <> 'tidemark'::regnamespace AND prosrc ~* '\\mtidemark"?\\s*\\.' ORDER BY 1`,
    ),
  };
}

/** Returns false, having done nothing, if a view was created meanwhile. */
async function dropCatalog(tx: Executor): Promise<boolean> {
  await tx.execute(sql`LOCK TABLE tidemark.mviews`);
  if ((await viewsToEject(tx)).length > 0) return false;
  await requireNoOutsiders(tx);
  // Each log's table is locked within the budget that keeps writers from deadlocks.
  await tx.execute(sql`SELECT tidemark.drop_log(id) FROM tidemark.mlogs`);
  await tx.execute(sql`DROP SCHEMA tidemark CASCADE`);
  return true;
}

/**
 * Leaves each view as a native one, and then drops the catalog. Each view is a transaction of its own, so
 * after an interruption Tidemark still serves the rest, and another run goes on with them.
 */
export async function uninstall(
  db: Database,
  onEject: (name: string) => void = () => {},
): Promise<Uninstallation> {
  const plan = await previewUninstall(db);
  do {
    for (const name of await viewsToEject(db)) {
      onEject(name);
      await ejectView(db, name);
    }
  } while (!(await setupTransaction(db, dropCatalog)));
  return plan;
}
