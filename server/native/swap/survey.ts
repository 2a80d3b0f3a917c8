import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { rolledBack } from "../../database/rolled-back";
import { TidemarkError } from "../../errors";
import { knownName } from "../../views/identity/known-name";
import { type Dependent, dependentsOf } from "./dependents";
import { type Description, describeView } from "./describe";

/** Everything that changes when another relation takes a view's place. */
export interface Survey {
  root: Description;
  /** Materialized views cannot be pointed elsewhere, so they are built again. Each follows those that it reads. */
  rebuilt: Description[];
  /** Plain views are replaced in place, which leaves alone what depends on them. */
  repointed: Description[];
  /** Functions, rules and policies. */
  others: Dependent[];
  /** The Tidemark views that read any of these, and so are compiled again. */
  readers: { id: number; name: string }[];
  /** What refers to an index of the root or of a rebuilt view, as a regclass constant does. */
  indexUsers: string[];
}

const oidsOf = (views: { oid: number }[]): SQL => sql`${`{${views.map(({ oid }) => oid)}}`}::oid[]`;

async function usersOfIndexes(tx: Executor, relations: SQL): Promise<string[]> {
  const indexes = await queryRows<{ oid: number; name: string }>(
    tx,
    sql`SELECT indexrelid::int8 AS oid, tidemark.qualified_name(indexrelid) AS name FROM pg_index
        WHERE indrelid = ANY (${relations})
          AND EXISTS (SELECT FROM pg_depend WHERE (refclassid, refobjid, deptype) = ('pg_class'::regclass, indexrelid, 'n')) ORDER BY 2`,
  );
  const users: string[] = [];
  for (const index of indexes) {
    for (const { kind, name } of await dependentsOf(tx, index.oid)) {
      const viewId = /^tidemark\.v(\d+)_definition$/.exec(name)?.[1] ?? null;
      const { view } = await queryRow<{ view: string | null }>(
        tx,
        sql`SELECT ${knownName(sql`${viewId}::int`)} AS view`,
      );
      users.push(`${view ? `Tidemark view ${view}` : `${kind} ${name}`} refers to index ${index.name}`);
    }
  }
  return users;
}

async function look(tx: Executor, oid: number): Promise<Survey> {
  const dependents = new Map<string, Dependent>();
  const rebuilt: Description[] = [];
  const visit = async (relation: number): Promise<void> => {
    for (const dependent of await dependentsOf(tx, relation)) {
      const key = `${dependent.kind} ${dependent.name}`;
      if (dependents.has(key)) continue;
      dependents.set(key, dependent);
      if (dependent.kind !== "materialized view") continue;
      await visit(dependent.oid);
      rebuilt.unshift(await describeView(tx, dependent.oid));
    }
  };
  await visit(oid);
  const repointed: Description[] = [];
  for (const { kind, oid } of dependents.values())
    if (kind === "view") repointed.push(await describeView(tx, oid));
  const replaced = oidsOf([{ oid }, ...rebuilt]);
  return {
    root: await describeView(tx, oid),
    rebuilt: inReadingOrder(rebuilt),
    repointed,
    others: [...dependents.values()].filter(({ kind }) => !/^(materialized )?view$/.test(kind)),
    readers: await queryRows(
      tx,
      // Only the views above it are asked, or uninstalling would take the square of their number.
      sql`WITH above AS MATERIALIZED (
            SELECT id FROM tidemark.mviews WHERE kind = 'maintained'
              AND id = ANY (ARRAY(SELECT unnest(tidemark.dependents(relation)) FROM unnest(${replaced}) AS relation)))
          SELECT id, tidemark.view_name(id) AS name FROM above
          WHERE tidemark.view_is_intact(id) AND tidemark.view_sources(tidemark.view_definition(id)) && ${replaced}
          ORDER BY id`,
    ),
    indexUsers: await usersOfIndexes(tx, replaced),
  };
}

function inReadingOrder(views: Description[]): Description[] {
  const ordered = new Set<Description>();
  const add = (view: Description, path: Description[]): void => {
    if (ordered.has(view) || path.includes(view)) return;
    for (const other of views) if (view.sources.includes(other.oid)) add(other, [...path, view]);
    ordered.add(view);
  };
  for (const view of views) add(view, []);
  return [...ordered];
}

/** Keeps no lock, as one held through a long build would stall the application's own REFRESH. */
export function survey(tx: Executor, oid: number): Promise<Survey> {
  return rolledBack(tx, (inner) => look(inner, oid));
}

export interface Affected {
  kind: string;
  name: string;
  effect: "rebuilt" | "repointed" | "recompiled";
}

/** For a DBA to read before the swap. */
export function affectedBy({ rebuilt, repointed, others, readers }: Survey): Affected[] {
  return [
    ...rebuilt.map(
      ({ sqlName }): Affected => ({ kind: "materialized view", name: sqlName, effect: "rebuilt" }),
    ),
    ...repointed
      .filter(({ schema }) => schema !== "tidemark")
      .map(({ sqlName }): Affected => ({ kind: "view", name: sqlName, effect: "repointed" })),
    ...others.map(({ kind, name }): Affected => ({ kind, name, effect: "repointed" })),
    ...readers.map(({ name }): Affected => ({ kind: "Tidemark view", name, effect: "recompiled" })),
  ];
}

/** Refuses, before any work, what the swap could not carry over. */
export async function requireSwappable(
  tx: Executor,
  { root, rebuilt, repointed, others, indexUsers }: Survey,
): Promise<void> {
  if (indexUsers.length > 0) {
    throw new TidemarkError(
      "view_has_dependents",
      `${root.sqlName} cannot be swapped, because ${indexUsers.join(", and ")}.`,
      "Indexes are built anew. Drop what refers to one and create it again afterwards, or have it look the index up when it runs, as 'name'::text::regclass does.",
    );
  }
  const stuck = others.filter(({ statement }) => statement === null);
  if (stuck.length > 0) {
    throw new TidemarkError(
      "view_has_dependents",
      `${root.sqlName} cannot be swapped, because of ${stuck.map(({ kind, name }) => `${kind} ${name}`).join(", ")}.`,
      "PostgreSQL cannot point those at another relation's row type. Drop them, and create them again afterwards.",
    );
  }
  const copied = [root, ...rebuilt];
  const owners = [...copied, ...repointed, ...others].flatMap(({ owner }) => owner ?? []);
  const grantors = copied.flatMap(({ grants, columns }) =>
    [...(grants ?? []), ...columns.flatMap((column) => column.grants)].map(({ grantor }) => grantor),
  );
  const missing = await queryRows<{ grant: string }>(
    tx,
    sql`SELECT format('GRANT %s TO %I;', role, current_user) AS grant FROM json_array_elements_text(${JSON.stringify(owners)}::json) role
        WHERE NOT pg_has_role(role::regrole, 'USAGE')
        UNION
        SELECT format('GRANT %s TO %I;', role, session_user) FROM json_array_elements_text(${JSON.stringify(grantors)}::json) role
        WHERE NOT pg_has_role(session_user, role::regrole, 'MEMBER')
        UNION
        SELECT format('GRANT CREATE ON DATABASE %I TO %I;', current_database(), current_user)
        WHERE NOT has_database_privilege(current_database(), 'CREATE')
        UNION
        SELECT format('GRANT CREATE ON SCHEMA %s TO %I;', relnamespace::regnamespace, current_user) FROM pg_class
        WHERE oid = ANY (${oidsOf([...copied, ...repointed])}) AND NOT has_schema_privilege(relnamespace, 'CREATE')
        UNION
        SELECT format('GRANT CREATE ON TABLESPACE %I TO %I;', t.spcname, current_user)
        FROM pg_class c JOIN pg_tablespace t ON t.oid = c.reltablespace AND NOT has_tablespace_privilege(t.oid, 'CREATE')
        WHERE c.oid = ANY (${oidsOf(copied)} || ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = ANY (${oidsOf(copied)})))
        ORDER BY 1`,
  );
  if (missing.length === 0) return;
  throw new TidemarkError(
    "missing_rights",
    `Swapping ${root.sqlName} means creating it and its dependents again where they are, as the roles that own them or granted rights on them.`,
    `Have an administrator run: ${missing.map(({ grant }) => grant).join(" ")}`,
  );
}
