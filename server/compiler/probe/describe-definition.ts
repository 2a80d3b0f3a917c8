import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import type { DefinitionFacts, Routine, SourceRelation } from "../facts";

function describeRelations(tx: Executor, view: string): Promise<SourceRelation[]> {
  return queryRows(
    tx,
    sql`SELECT n.nspname AS schema, c.relname AS name, tidemark.qualified_name(c.oid) AS "sqlName",
          pg_table_is_visible(c.oid) AS "isVisible", c.relkind = 'p' AS "isPartitioned",
          CASE c.relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' ELSE 'table' END AS kind,
          CASE c.relkind WHEN 'v' THEN pg_get_viewdef(coalesce(tidemark.live_definition(c.oid), c.oid)) END AS definition,
          (SELECT sum(greatest(reltuples, 0)) FROM pg_class
           WHERE oid = ANY (c.oid || ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = c.oid)))::float8 AS "estimatedRows", a.*
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace, LATERAL (
          SELECT coalesce(json_agg(attname ORDER BY attnum), '[]') AS columns,
            json_agg((SELECT CASE typnamespace WHEN 'pg_catalog'::regnamespace THEN typname ELSE '' END FROM pg_type
                      WHERE oid = tidemark.base_type(atttypid, -1)::regtype) ORDER BY attnum) AS types,
            coalesce(json_agg(attname) FILTER (WHERE attnum IN (
              SELECT unnest(conkey) FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p')), '[]') AS "primaryKey",
            coalesce(json_agg(attname) FILTER (WHERE attnum IN (
              SELECT indkey[0] FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indpred IS NULL)), '[]') AS "indexedColumns"
          FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) a
        WHERE c.oid = ANY (tidemark.view_sources(${view}::regclass)) AND c.oid <> ${view}::regclass`,
  );
}

/** PostgreSQL records no dependency on a built-in function, so they are read from the stored query trees. */
const storedTrees = (view: string) => sql`
  SELECT r.ev_action::text AS tree FROM pg_rewrite r JOIN pg_class c ON c.oid = r.ev_class
  WHERE c.oid = ANY (tidemark.view_sources(${view}::regclass)) AND (c.relkind = 'v' OR c.oid = ${view}::regclass)
    AND r.rulename = '_RETURN'`;

function describeRoutines(tx: Executor, view: string): Promise<Routine[]> {
  return queryRows(
    tx,
    sql`SELECT proname AS name, oid::regprocedure::text AS signature, proretset AS "returnsSet",
          pronamespace = 'pg_catalog'::regnamespace AS "isBuiltIn",
          CASE prokind WHEN 'a' THEN 'aggregate' WHEN 'w' THEN 'window' ELSE 'function' END AS kind,
          CASE provolatile WHEN 'i' THEN 'immutable' WHEN 's' THEN 'stable' ELSE 'volatile' END AS volatility,
          EXISTS (SELECT FROM pg_type t WHERE t.oid = ANY (proargtypes) AND t.typtype = 'd')
            AND (SELECT count(*) > 1 FROM pg_proc other WHERE other.proname = p.proname) AS "isOverloadedOnDomain",
          has_function_privilege('public', oid, 'EXECUTE') AND (pronamespace = 'pg_catalog'::regnamespace OR (
            prokind = 'f' AND (SELECT lanname IN ('c', 'internal') FROM pg_language WHERE oid = prolang))) AS "isSameForAnyCaller"
        FROM pg_proc p WHERE oid IN (
          SELECT found[1]::oid FROM (${storedTrees(view)}) t,
            regexp_matches(tree, ':(?:funcid|opfuncid|aggfnoid|winfnoid) ([0-9]+)', 'g') AS found)`,
  );
}

/** The names of those `types` that are one of `parts`, or hold one at any depth. */
async function typesHolding(tx: Executor, types: SQL, parts: string): Promise<string[]> {
  const found = await queryRows<{ name: string }>(
    tx,
    sql`WITH RECURSIVE reached (whole, part) AS (
          SELECT type::oid, type::oid FROM (${types}) given
          UNION
          SELECT whole, inside.type FROM reached JOIN pg_type t ON t.oid = part, LATERAL (
            VALUES (t.typelem), (t.typbasetype)
            UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid
            UNION ALL SELECT rngsubtype FROM pg_range WHERE t.oid IN (rngtypid, rngmultitypid)
          ) AS inside (type))
        SELECT DISTINCT t.typname AS name FROM reached JOIN pg_type t ON whole IN (t.oid, t.typarray)
        WHERE part = ANY (${parts}::text::regtype[])`,
  );
  return found.map(({ name }) => name);
}

/** A cast that goes through text calls no function, and neither do the fields of a record read from JSON. */
const typesFromText = (view: string): SQL => sql`
  SELECT type FROM (${storedTrees(view)}) t,
    regexp_matches(tree, ':resulttype ([0-9]+) :resultcollid [0-9]+ :coerceformat|:typid ([0-9]+)|:funccoltypes [(]o ([0-9 ]+)|:funcid ([0-9]+) :funcresulttype ([0-9]+)', 'g') AS found,
    string_to_table(coalesce(found[1], found[2], found[3], found[5]), ' ') AS type
  WHERE found[4] IS NULL OR found[4]::oid::regproc::text ~ 'populate_record'`;

const typesUsed = (view: string): SQL => sql`
  SELECT found[1] AS type FROM (${storedTrees(view)}) t, regexp_matches(tree, ':(?:var|const|result)type ([0-9]+)', 'g') AS found`;

const TIMES = "{date,time,timetz,timestamp,timestamptz}";
/** These print as an object's present name. */
const OBJECT_NAMES =
  "{regclass,regtype,regproc,regprocedure,regoper,regoperator,regrole,regnamespace,regcollation}";

/** Nodes that consult a setting without calling a function that is STABLE. */
const READS_SETTINGS = "[{](COERCEVIAIO|SQLVALUEFUNCTION|XMLEXPR|ROWCOMPAREEXPR|JSON)";

/** Why the real-time views that a view reads cannot be inlined, each having settings of its own. */
async function foreignSettings(tx: Executor, view: string, hasFunctions: boolean): Promise<string | null> {
  const [found] = await queryRows<{ name: string }>(
    tx,
    sql`SELECT tidemark.view_name(v.id) AS name FROM tidemark.mviews v
        WHERE v.real_time AND v.relation = ANY (tidemark.view_sources(${view}::regclass)) AND NOT (
          tidemark.has_settings(v.pinned_settings)
          AND (NOT ${hasFunctions}::boolean OR v.pinned_settings ->> 'search_path' = current_setting('search_path')))`,
  );
  return found
    ? `it reads real-time view ${found.name}, which was created under other settings, such as TimeZone`
    : null;
}

export async function describeDefinition(tx: Executor, view: string): Promise<DefinitionFacts> {
  const found = await queryRow<Pick<DefinitionFacts, "text" | "obstacle" | "readsSettings">>(
    tx,
    sql`SELECT pg_get_viewdef(${view}::regclass) AS text, coalesce(
          tidemark.source_obstacle(tidemark.view_sources(${view}::regclass)),
          (SELECT 'a subquery holds an aggregate of its outer query' FROM (${storedTrees(view)}) t
           WHERE tree ~ ':agglevelsup [1-9]' LIMIT 1)) AS obstacle,
          EXISTS (SELECT FROM (${storedTrees(view)}) t WHERE tree ~ ${READS_SETTINGS}) AS "readsSettings"`,
  );
  const routines = await describeRoutines(tx, view);
  const hasFunctions = routines.some((routine) => !routine.isSameForAnyCaller);
  const readsSettings =
    found.readsSettings || hasFunctions || routines.some(({ volatility }) => volatility !== "immutable");
  const relations = await describeRelations(tx, view);
  // `assess` may have no catalog to ask, and then meets no view of Tidemark's.
  const mayDiffer = readsSettings && relations.some(({ schema }) => schema === "tidemark");
  return {
    text: found.text,
    obstacle: found.obstacle ?? (mayDiffer ? await foreignSettings(tx, view, hasFunctions) : null),
    readsSettings,
    mayPrintNames: readsSettings && (await typesHolding(tx, typesUsed(view), OBJECT_NAMES)).length > 0,
    relations,
    routines,
    timesFromText: await typesHolding(tx, typesFromText(view), TIMES),
  };
}
