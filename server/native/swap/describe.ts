import { type SQL, sql } from "drizzle-orm";
import { operatorsOf } from "../../compiler/probe/check-round-trip";
import { type Executor, queryRow } from "../../database/connect";
import { optionList, type Traits, traits } from "./traits";

export interface Grant {
  privilege: string;
  grantor: string;
  grantee: string;
  isGrantable: boolean;
}

/** A plain or materialized view, in enough detail to make it again. Names are quoted as SQL needs. */
export interface Description {
  oid: number;
  schema: string;
  name: string;
  sqlName: string;
  /** Unquoted, as the parser gives them. */
  parsed: { schema: string; name: string; columns: string[]; isVisible: boolean };
  isMaterialized: boolean;
  isPopulated: boolean;
  owner: string;
  comment: string | null;
  /** Null if it has only the owner's usual rights. */
  grants: Grant[] | null;
  columns: { name: string; comment: string | null; grants: Grant[] }[];
  query: string;
  options: string | null;
  /** The OIDs of the operators in its query. */
  operators: string[];
  /** Itself, and what it reads directly or through plain views. */
  sources: number[];
  traits: Traits;
}

const grantsIn = (acl: SQL): SQL => sql`ARRAY(
  SELECT json_build_object('privilege', privilege_type, 'grantor', grantor::regrole::text, 'isGrantable', is_grantable,
    'grantee', CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
  FROM aclexplode(nullif(${acl}, '{}')))`;

export async function describeView(tx: Executor, view: number | string): Promise<Description> {
  const { description } = await queryRow<{ description: Description }>(
    tx,
    sql`SELECT json_build_object('oid', c.oid::int8, 'schema', quote_ident(n.nspname), 'name', quote_ident(c.relname),
          'sqlName', tidemark.qualified_name(c.oid),
          'parsed', json_build_object('schema', n.nspname, 'name', c.relname, 'isVisible', pg_table_is_visible(c.oid),
            'columns', ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum)),
          'isMaterialized', c.relkind = 'm', 'isPopulated', c.relispopulated, 'owner', c.relowner::regrole::text,
          'comment', obj_description(c.oid, 'pg_class'),
          'grants', CASE WHEN c.relacl IS NOT NULL THEN ${grantsIn(sql`c.relacl`)} END,
          'columns', ARRAY(
            SELECT json_build_object('name', quote_ident(attname), 'comment', col_description(c.oid, attnum),
                                     'grants', ${grantsIn(sql`attacl`)})
            FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum),
          'query', rtrim(pg_get_viewdef(c.oid), ';'), 'options', ${optionList(sql`c.reloptions`)},
          'operators', ${operatorsOf(String(view))}, 'sources', tidemark.view_sources(c.oid)::int8[],
          'traits', ${traits}) AS description
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = ${String(view)}::regclass`,
  );
  return description;
}

export function columnList({ columns }: Pick<Description, "columns">): string {
  return columns.length > 0 ? `(${columns.map(({ name }) => name).join(", ")})` : "";
}
