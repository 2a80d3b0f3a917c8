import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../database/connect";
import { advised, type Check, failed, passed } from "./check";

/** Names are quoted where SQL needs it. */
export interface Roles {
  user: string;
  /** Who owns the catalog, or would after an install. Views are made and refreshed with its rights. */
  owner: string;
  isOwner: boolean;
  isInstalled: boolean;
}

export function readRoles(db: Executor): Promise<Roles> {
  return queryRow(
    db,
    sql`SELECT quote_ident(current_user) AS user, coalesce(nspowner::regrole::text, quote_ident(current_user)) AS owner,
          coalesce(pg_has_role(nspowner, 'USAGE'), true) AS "isOwner", nspowner IS NOT NULL AS "isInstalled"
        FROM (SELECT) one LEFT JOIN pg_namespace ON nspname = 'tidemark'`,
  );
}

/** What gives `member` the rights of `role`. Nothing if that would be circular, or would hand out a superuser. */
export async function membership(db: Executor, role: string, member: string): Promise<string[]> {
  const { isBarred, inherits } = await queryRow<{ isBarred: boolean; inherits: boolean }>(
    db,
    sql`SELECT r.rolsuper OR pg_has_role(r.oid, m.oid, 'MEMBER') AS "isBarred", m.rolinherit AS inherits
        FROM pg_roles r, pg_roles m WHERE r.oid = ${role}::text::regrole AND m.oid = ${member}::text::regrole`,
  );
  if (isBarred) return [];
  return [...(inherits ? [] : [`ALTER ROLE ${member} INHERIT;`]), `GRANT ${role} TO ${member};`];
}

export async function checkRights(
  db: Executor,
  { user, owner, isOwner, isInstalled }: Roles,
): Promise<Check[]> {
  const may = await queryRow<
    { database: string } & Record<"create" | "plpgsql" | "identify" | "see", boolean>
  >(
    db,
    sql`SELECT quote_ident(current_database()) AS database,
          has_database_privilege(owner, current_database(), 'CREATE') AS create,
          has_language_privilege(owner, 'plpgsql', 'USAGE') AS plpgsql,
          has_function_privilege(owner, 'pg_catalog.pg_control_system()', 'EXECUTE') AS identify,
          pg_has_role(owner, 'pg_read_all_stats', 'USAGE') AS see
        FROM CAST(${owner}::text::regrole AS oid) AS owner`,
  );
  const lacking: Check[] = [];
  const need = (held: boolean, what: string, right: string): void => {
    if (!held) lacking.push(failed("rights", `${owner} may not ${what}.`, `GRANT ${right} TO ${owner};`));
  };
  if (!isOwner) {
    const detail = `Schema tidemark belongs to ${owner}. Connect as that role, or as a member of it.`;
    lacking.push(failed("rights", detail, ...(await membership(db, owner, user))));
  }
  need(isInstalled || may.create, "create schema tidemark", `CREATE ON DATABASE ${may.database}`);
  need(may.plpgsql, "use PL/pgSQL", "USAGE ON LANGUAGE plpgsql");
  need(may.identify, "read the cluster's identifier", "EXECUTE ON FUNCTION pg_catalog.pg_control_system()");
  const checks = lacking.length > 0 ? lacking : [passed("rights", `${owner} may keep the catalog`)];
  if (may.see) return checks;
  const blind = `${owner} cannot see other roles' transaction ages, or standbys' replay lag.`;
  return [...checks, advised("statistics", blind, ...(await membership(db, "pg_read_all_stats", owner)))];
}
