import { getTableColumns, type SQL, sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import { settings } from "../../catalog/schema/settings";
import { type Executor, queryRow } from "../../database/connect";
import { LOG_FIELDS, type PolicyField, SYSTEM_FIELDS } from "./fields";

/** What "default" would give each setting, as it would be typed; null where the field's `unset` applies. */
export type PolicyDefaults = Record<string, string | null>;

function showRow(db: Executor, fields: Record<string, PolicyField>, row: SQL): Promise<PolicyDefaults> {
  const shown = Object.entries(fields).map(
    ([name, { column, kind }]) =>
      sql`${kind.show(sql`defaults.${sql.identifier(column)}`)} AS ${sql.identifier(name)}`,
  );
  return queryRow<PolicyDefaults>(db, sql`SELECT ${sql.join(shown, sql`, `)} FROM ${row} AS defaults`);
}

export function readLogDefaults(db: Executor): Promise<PolicyDefaults> {
  return showRow(db, LOG_FIELDS, sql`tidemark.policy_of(NULL)`);
}

export function readSystemDefaults(db: Executor): Promise<PolicyDefaults> {
  const declared = Object.entries(getTableColumns(settings)).map(([key, column]) => [
    toSnakeCase(key),
    column.default,
  ]);
  const json = JSON.stringify(Object.fromEntries(declared));
  return showRow(db, SYSTEM_FIELDS, sql`json_populate_record(NULL::tidemark.settings, ${json}::text::json)`);
}
