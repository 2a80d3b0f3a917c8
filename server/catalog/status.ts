import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../database/connect";
import { TidemarkError } from "../errors";
import { readInstallFiles } from "./read-install-files";
import { settings } from "./schema/settings";

export interface CatalogStatus {
  state: "missing" | "outdated" | "current" | "newer";
  /** Zero when missing. */
  version: number;
  /** The version this build installs and understands. */
  knownVersion: number;
}

export async function catalogStatus(db: Executor): Promise<CatalogStatus> {
  const { migrations, routinesHash } = readInstallFiles();
  const knownVersion = migrations.length;
  const [found] = await queryRows<{ owner: string; usable: boolean }>(
    db,
    sql`SELECT n.nspowner::regrole::text AS owner, has_schema_privilege(n.oid, 'USAGE') AS usable
        FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid
        WHERE n.nspname = 'tidemark' AND c.relname = 'settings'`,
  );
  if (!found) return { state: "missing", version: 0, knownVersion };
  if (!found.usable) {
    throw new TidemarkError(
      "missing_rights",
      `Tidemark's catalog belongs to role ${found.owner}, and this role may not use it.`,
      `Connect as ${found.owner}, or as a member of that role.`,
    );
  }
  const { version, hash } = await queryRow<{ version: number; hash: string | null }>(
    db,
    sql`SELECT coalesce(max(catalog_version), tidemark.migrations_applied()) AS version, max(routines_hash) AS hash
        FROM ${settings}`,
  );
  if (version > knownVersion) return { state: "newer", version, knownVersion };
  const isCurrent = version === knownVersion && hash === routinesHash;
  return { state: isCurrent ? "current" : "outdated", version, knownVersion };
}

const REFUSALS = {
  missing: ["Tidemark is not installed in this database.", "Run `tidemark install`."],
  outdated: [
    "Tidemark's catalog was installed by another build, or restored without its rows.",
    "Run `tidemark install` to migrate it.",
  ],
  newer: ["Tidemark's catalog is newer than this build.", "Upgrade Tidemark."],
} as const;

export function catalogRefusal(state: keyof typeof REFUSALS): TidemarkError {
  const [message, hint] = REFUSALS[state];
  return new TidemarkError(`catalog_${state}`, message, hint);
}

export async function requireCatalog(db: Executor): Promise<void> {
  const { state } = await catalogStatus(db);
  if (state !== "current") throw catalogRefusal(state);
}
