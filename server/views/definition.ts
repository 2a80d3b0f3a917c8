import { sql } from "drizzle-orm";
import type { Target } from "../compiler/emit/definitions";
import type { UserQuery } from "../compiler/syntax/read-query";
import { type Executor, queryRow, queryRows } from "../database/connect";
import { quoteIdentifier } from "../database/quote";
import { change } from "../database/recording";
import { TidemarkError } from "../errors";

/** Session settings that can change what a query returns. */
const PINNED = [
  "TimeZone",
  "DateStyle",
  "IntervalStyle",
  "bytea_output",
  "default_text_search_config",
  "lc_monetary",
  "lc_numeric",
  "lc_time",
  "xmlbinary",
  "xmloption",
  "array_nulls",
  "timezone_abbreviations",
];

export async function currentSettings(tx: Executor): Promise<Record<string, string>> {
  const { settings, path } = await queryRow<{ settings: Record<string, string>; path: string }>(
    tx,
    sql`SELECT json_object_agg(name, current_setting(name)) AS settings,
          (SELECT string_agg(quote_ident(schema), ', ') FROM unnest(current_schemas(false) || 'pg_temp'::name) schema) AS path
        FROM json_array_elements_text(${JSON.stringify(PINNED)}::json) AS name`,
  );
  // Rows are told apart by their text, which for floats is exact only with extra digits.
  return { ...settings, search_path: path, extra_float_digits: "1" };
}

/** Lasts until the transaction ends. */
export async function applySettings(tx: Executor, settings: Record<string, string>): Promise<void> {
  await change(
    tx,
    sql`SELECT set_config(key, value, true) FROM json_each_text(${JSON.stringify(settings)}::json)`,
  );
}

/** Keeps a query as a plain view, so that PostgreSQL resolves its names and follows their renames. */
export async function createDefinition(
  tx: Executor,
  { prefix, pinnedSettings }: Target,
  query: UserQuery,
): Promise<string[]> {
  const view = `tidemark.${prefix}_definition`;
  const columns =
    query.columnNames.length > 0 ? `(${query.columnNames.map(quoteIdentifier).join(", ")})` : "";
  await applySettings(tx, { ...pinnedSettings, standard_conforming_strings: "on" });
  await change(tx, sql.raw(`CREATE VIEW ${view} ${columns} AS (${query.text}\n)`));
  // Creating a view checks no rights, but planning it does.
  await tx.execute(sql.raw(`EXPLAIN SELECT * FROM ${view}`));
  const names = await queryRows<{ name: string }>(
    tx,
    sql`SELECT attname AS name FROM pg_attribute WHERE attrelid = ${view}::regclass AND attnum > 0 ORDER BY attnum`,
  );
  if (names.length === 0)
    throw new TidemarkError("invalid_query", "The query returns no columns.", "Select at least one.");
  return names.map(({ name }) => name);
}
