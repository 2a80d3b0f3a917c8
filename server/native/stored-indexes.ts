import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../database/connect";
import { rolledBack } from "../database/rolled-back";
import { runStatements } from "../views/install-plan";
import type { Description } from "./swap/describe";
import { exactText } from "./swap/exact-text";
import { createIndex, type Index, indexesOf } from "./swap/traits";

/** A Tidemark view's indexes are on its storage, over columns o1, o2… and only the rows that are shown. */
const storageNames = ({ columns }: Description): string[] => columns.map((_, place) => `o${place + 1}`);
const viewNames = ({ columns }: Description): string[] => columns.map(({ name }) => name);

async function readIndexes(tx: Executor, table: string): Promise<Index[]> {
  const query = sql`SELECT to_json(${indexesOf(sql`${table}::regclass`)}) AS indexes`;
  return (await queryRow<{ indexes: Index[] }>(tx, query)).indexes;
}

/** Has PostgreSQL print indexes over other column names, by renaming those of an empty table. */
function renamed(
  tx: Executor,
  viewId: number,
  indexes: Index[],
  from: string[],
  to: string[],
): Promise<Index[]> {
  const table = `tidemark.v${viewId}_renaming`;
  const stored = from.map((name, place) => `o${place + 1} AS ${name}`);
  const interim = from.map((_, place) => `"tidemark renaming ${place}"`);
  const rename = (old: string[], next: string[]): string[] =>
    old.map((name, place) => `ALTER TABLE ${table} RENAME ${name} TO ${next[place]}`);
  return rolledBack(tx, async (trial) => {
    const nameOf = (place: number): string => `v${viewId}_renaming${place}`;
    const created = indexes.map((index, place) =>
      createIndex({ ...index, name: nameOf(place), tablespace: "" }, table),
    );
    await runStatements(trial, [
      `CREATE TABLE ${table} AS SELECT ${stored.join(", ")} FROM tidemark.v${viewId}_result WITH NO DATA`,
      ...(await Promise.all(created.map(exactText))),
      ...rename(from, interim),
      ...rename(interim, to),
    ]);
    const printed = await readIndexes(trial, table);
    return indexes.map((index, place) => {
      const { keys, predicate } = printed.find(({ name }) => name === nameOf(place)) ?? index;
      return { ...index, keys, predicate };
    });
  });
}

const storedName = (viewId: number, place: number): string => `v${viewId}_index${place + 1}`;

/** Gives a Tidemark view's storage the indexes of the materialized view that it replaces. */
export async function storeIndexes(tx: Executor, viewId: number, view: Description): Promise<void> {
  const indexes = await renamed(tx, viewId, view.traits.indexes, viewNames(view), storageNames(view));
  for (const [place, index] of indexes.entries()) {
    const predicate = index.predicate === null ? "shown" : `shown AND (${index.predicate})`;
    const stored = { ...index, name: storedName(viewId, place), predicate };
    await tx.execute(sql.raw(await exactText(createIndex(stored, `tidemark.v${viewId}_result`))));
  }
}

/** `wanted`, or a name like it, that nothing in the view's schema has. */
async function freeName(
  tx: Executor,
  view: Description,
  wanted: string | null,
  taken: Index[],
): Promise<string> {
  const { name } = await queryRow<{ name: string }>(
    tx,
    sql`SELECT name FROM generate_series(0, 10000) n, LATERAL (
          SELECT CASE n WHEN 0 THEN ${wanted}::text ELSE (
            SELECT quote_ident(candidate) FROM generate_series(63, 1, -1) kept,
              concat(left(${view.parsed.name}::text, kept), '_idx', nullif(n - 1, 0)) AS candidate
            WHERE octet_length(candidate) <= 63 LIMIT 1) END) AS candidate (name)
        WHERE to_regclass(${view.schema}::text || '.' || name) IS NULL AND name IS NOT NULL
          AND NOT ${JSON.stringify(taken.map((index) => index.name))}::jsonb ? name LIMIT 1`,
  );
  return name;
}

/** The reverse. Those that were among `originals` get their names and comments back, and no other gets those names. */
export async function restoredIndexes(
  tx: Executor,
  viewId: number,
  view: Description,
  originals: Index[],
): Promise<Index[]> {
  const stored = (await readIndexes(tx, `tidemark.v${viewId}_result`))
    .filter(({ name }) => !/^v\d+_result_lookup\d+$/.test(name))
    .map((index) => ({
      ...index,
      predicate:
        index.predicate === "shown" ? null : (index.predicate?.replace(/^\(shown AND /, "(") ?? null),
    }));
  const restored: Index[] = [];
  for (const index of await renamed(tx, viewId, stored, storageNames(view), viewNames(view))) {
    const original = originals.find((_, place) => storedName(viewId, place) === index.name);
    const others = originals.filter((other) => other !== original);
    const name = await freeName(tx, view, original?.name ?? null, [...restored, ...others]);
    restored.push({
      ...index,
      ...original,
      name,
      keys: index.keys,
      predicate: index.predicate,
      isUnique: index.isUnique,
    });
  }
  return restored;
}
