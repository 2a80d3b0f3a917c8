import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../database/connect";
import { parseName } from "../views/find";
import { type Check, failed, passed } from "./check";
import type { Roles } from "./rights";

async function checkSchema(db: Executor, { owner }: Roles, typed: string): Promise<Check> {
  const { spelled } = await parseName(db, typed);
  const subject = `schema ${spelled}`;
  const [found] = await queryRows<{ isOpen: boolean }>(
    db,
    sql`SELECT has_schema_privilege(owner, oid, 'USAGE') AND has_schema_privilege(owner, oid, 'CREATE') AS "isOpen"
        FROM pg_namespace, CAST(${owner}::text::regrole AS oid) AS owner WHERE quote_ident(nspname) = ${spelled}`,
  );
  if (!found) return failed(subject, "There is no such schema.");
  if (found.isOpen) return passed(subject, `${owner} may create views in it`);
  const fix = `GRANT USAGE, CREATE ON SCHEMA ${spelled} TO ${owner};`;
  return failed(subject, `${owner} may not create views in it.`, fix);
}

export async function checkSchemas(db: Executor, roles: Roles, schemas?: string[]): Promise<Check[]> {
  const { current } = await queryRow<{ current: string }>(
    db,
    sql`SELECT quote_ident(coalesce(current_schema(), 'public')) AS current`,
  );
  return Promise.all((schemas ?? [current]).map((schema) => checkSchema(db, roles, schema)));
}
