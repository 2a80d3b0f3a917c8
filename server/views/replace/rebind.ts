import { sql } from "drizzle-orm";
import type { PublicationConsent } from "../../catalog/publications";
import { setupTransaction } from "../../catalog/setup-transaction";
import { type Database, type Executor, queryRow, queryRows } from "../../database/connect";
import { maintainedView } from "../../native/kind";
import type { OnProgress } from "../build/progress";
import { findView, parseName } from "../find";
import { type ReplacedView, succeed } from "./succeed";

/** Makes a view again from its saved text, over whatever has the names in it now. */
export async function rebindView(
  db: Database,
  name: string,
  consent: PublicationConsent = {},
  onProgress?: OnProgress,
): Promise<ReplacedView> {
  return succeed(
    db,
    await maintainedView(db, await findView(db, name)),
    { changes: { allowPublication: consent.allowPublication } },
    onProgress,
  );
}

interface Unbound {
  name: string;
  /** What its text names, and what those read through plain views. */
  reads: string[];
}

/** These views or, with null, all that the doctor says need it, each after those that its text reads. */
export async function rebindOrder(db: Executor, names: string[] | null): Promise<Unbound[]> {
  const ids: number[] = [];
  for (const name of names ?? []) ids.push((await findView(db, name)).id);
  const views = await queryRows<Unbound>(
    db,
    sql`SELECT tidemark.view_name(id) AS name, to_json(coalesce(input_names, '{}') || ARRAY(
          SELECT tidemark.qualified_name(source) FROM unnest(input_names) AS input, unnest(tidemark.view_sources(to_regclass(input))) AS source)) AS reads
        FROM tidemark.mviews WHERE ${names ? sql`id = ANY (${`{${ids}}`}::int[])` : sql`tidemark.rebind_reason(id) IS NOT NULL`} ORDER BY id`,
  );
  const unvisited = new Map(views.map(({ name, reads }) => [name, reads]));
  const visit = (name: string): Unbound[] => {
    const reads = unvisited.get(name);
    unvisited.delete(name);
    return reads ? [...reads.flatMap(visit), { name, reads }] : [];
  };
  return views.flatMap(({ name }) => visit(name));
}

async function viewNames(
  db: Executor,
  table: string,
  column: string | undefined,
  call: "preview" | "unbind",
): Promise<string[]> {
  const { spelled } = await parseName(db, table);
  const target = sql`${spelled}::text::regclass, (parse_ident(${column ?? null}::text))[1]::name`;
  const names =
    call === "unbind"
      ? sql`tidemark.unbind(${target})`
      : sql`ARRAY(SELECT tidemark.view_name(unnest(tidemark.views_bound_to(${target}))))`;
  return (await queryRow<{ views: string[] }>(db, sql`SELECT to_json(${names}) AS views`)).views;
}

export function previewUnbind(db: Executor, table: string, column?: string): Promise<string[]> {
  return viewNames(db, table, column, "preview");
}

/** Lets go of a table or one column of it, and returns the views that wait for rebindView(). */
export function unbindTable(db: Database, table: string, column?: string): Promise<string[]> {
  return setupTransaction(db, (tx) => viewNames(tx, table, column, "unbind"));
}
