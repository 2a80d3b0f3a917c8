import { sql } from "drizzle-orm";
import { type Database, type Executor, queryRow } from "../database/connect";
import { TidemarkError } from "../errors";
import { type PublicationConsent, requirePublicationConsent } from "./publications";
import { readInstallFiles } from "./read-install-files";
import { setupTransaction } from "./setup-transaction";
import { type CatalogStatus, catalogRefusal, catalogStatus } from "./status";

export const OLDEST_SERVER_VERSION = 150000;

const NOTE_OLD_OBJECTS = `SELECT FROM set_config('tidemark.old_objects', ARRAY(
  SELECT oid FROM pg_namespace WHERE nspname = 'tidemark'
  UNION ALL SELECT objid FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid = to_regnamespace('tidemark')
)::text, true);`;

/** The script that takes a catalog from a version to this build's. It must run in one transaction. */
export function installScript(fromVersion = 0): string {
  const { migrations, routines, routinesHash } = readInstallFiles();
  return [
    "SET LOCAL search_path = tidemark, pg_temp;",
    // Routines are created in file order, which is not the order in which they call each other.
    "SET LOCAL check_function_bodies = off;",
    // Whoever reads a real-time view would queue behind a longer wait.
    "SET LOCAL lock_timeout = '200ms';",
    "SET LOCAL standard_conforming_strings = on;",
    NOTE_OLD_OBJECTS,
    ...migrations.slice(fromVersion),
    ...routines,
    "SELECT tidemark.pin_string_syntax();",
    // The version for a schema-only dump, which lacks the row of settings.
    `CREATE OR REPLACE FUNCTION tidemark.migrations_applied() RETURNS integer RETURN ${migrations.length};`,
    "SELECT tidemark.recover_catalog(), tidemark.make_private('') WHERE NOT EXISTS (SELECT FROM tidemark.settings);",
    // A migration keeps the grants that a DBA has made since the install.
    "SELECT tidemark.make_private('', spared => current_setting('tidemark.old_objects')::oid[]);",
    "SELECT tidemark.renew_captures();",
    // Made now, so that a snapshot from before the first real-time view has it too.
    "INSERT INTO tidemark.read_key SELECT WHERE NOT EXISTS (SELECT FROM tidemark.read_key);",
    `INSERT INTO tidemark.settings (catalog_version, routines_hash) VALUES (${migrations.length}, '${routinesHash}')
ON CONFLICT (singleton) DO UPDATE
SET catalog_version = excluded.catalog_version, routines_hash = excluded.routines_hash;`,
    `SELECT tidemark.write_audit('install', NULL, '${fromVersion ? `from version ${fromVersion} to ` : ""}version ${migrations.length}');`,
  ].join("\n\n");
}

async function requireInstallable(db: Executor): Promise<void> {
  const server = await queryRow<{ version: number; mayCreate: boolean; taken: boolean; grant: string }>(
    db,
    sql`SELECT current_setting('server_version_num')::int AS version,
               has_database_privilege(current_database(), 'CREATE') AS "mayCreate",
               to_regnamespace('tidemark') IS NOT NULL AS taken,
               format('GRANT CREATE ON DATABASE %I TO %I;', current_database(), current_user) AS grant`,
  );
  if (server.version < OLDEST_SERVER_VERSION) {
    throw new TidemarkError("old_server", "Tidemark needs PostgreSQL 15 or later.", "Upgrade the server.");
  }
  if (server.taken) {
    throw new TidemarkError(
      "schema_taken",
      "This database has a schema named tidemark that is not Tidemark's catalog.",
      "Rename or drop that schema.",
    );
  }
  if (!server.mayCreate) {
    throw new TidemarkError(
      "missing_rights",
      "This role may not create the tidemark schema.",
      `Have the database's owner run: ${server.grant}`,
    );
  }
}

/** Creates or migrates the catalog, and returns the status that it had before. */
export function installCatalog(db: Database, consent: PublicationConsent = {}): Promise<CatalogStatus> {
  return setupTransaction(db, async (tx) => {
    const before = await catalogStatus(tx);
    if (before.state === "newer") throw catalogRefusal("newer");
    if (before.state === "current") return before;
    if (before.state === "missing") await requireInstallable(tx);
    await requirePublicationConsent(tx, consent);
    await tx.execute(sql.raw(installScript(before.version)));
    return before;
  });
}
