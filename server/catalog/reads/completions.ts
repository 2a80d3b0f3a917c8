import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";

/** Schemas, their relations, and the columns of each. */
export type Completions = Record<string, Record<string, string[]>>;

const MOST_RELATIONS = 500;

/** The names that the SQL editor offers: of what the role may read, tables first. */
export async function readCompletions(db: Executor): Promise<Completions> {
  const { names } = await queryRow<{ names: Completions | null }>(
    db,
    sql`SELECT json_object_agg(nspname, relations) AS names FROM (
          SELECT nspname, json_object_agg(relname, ARRAY(
                   SELECT attname FROM pg_catalog.pg_attribute
                   WHERE attrelid = readable.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)) AS relations
          FROM (SELECT c.oid, n.nspname, c.relname
                FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
                  AND n.nspname !~ '^(pg_|(tidemark|information_schema)$)'
                ORDER BY c.relkind IN ('v', 'm'), c.oid LIMIT ${MOST_RELATIONS}::integer) AS readable
          WHERE has_table_privilege(readable.oid, 'SELECT') GROUP BY nspname) AS schemas`,
  );
  return names ?? {};
}
