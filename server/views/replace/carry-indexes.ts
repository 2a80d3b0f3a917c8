import { eq, sql } from "drizzle-orm";
import { scan } from "libpg-query";
import { mviews } from "../../catalog/schema/views";
import { type Executor, queryRows } from "../../database/connect";
import { refusalOf } from "../../database/refusal";
import { TidemarkError } from "../../errors";
import { spliced } from "../../native/swap/exact-text";
import type { Traits } from "../../native/swap/traits";

interface StoredIndex {
  name: string;
  /** The K of vN_indexK, by which `eject` knows it. Null for one that was made by hand. */
  number: number | null;
  isUnique: boolean;
  /** From USING to the end, over the storage's columns o1, o2… */
  text: string;
}

function indexesOn(tx: Executor, viewId: number): Promise<StoredIndex[]> {
  return queryRows(
    tx,
    sql`SELECT tidemark.qualified_name(c.oid) AS name, substring(relname FROM ${`^v${viewId}_index([0-9]{1,9})$`}::text)::int AS number,
          indisunique AS "isUnique", substring(pg_get_indexdef(c.oid) FROM ${`v${viewId}_result (USING .*)$`}::text) AS text
        FROM pg_index JOIN pg_class c ON c.oid = indexrelid
        WHERE indrelid = to_regclass(${`tidemark.v${viewId}_result`}) AND indisvalid AND relname !~ '_lookup[0-9]+$' ORDER BY c.oid`,
  );
}

/** The names that an adopted view's indexes had, in the order of their numbers. */
async function originalNames(tx: Executor, viewId: number): Promise<string[]> {
  const [view] = await tx.select({ traits: mviews.nativeTraits }).from(mviews).where(eq(mviews.id, viewId));
  return (view?.traits as Traits | null)?.indexes.map(({ name }) => name) ?? [];
}

/** Returns the index over the columns' new places, its keys as users know them, and the columns that have no place. */
async function moved(
  text: string,
  from: string[],
  to: string[],
): Promise<{ text: string; keys: string; lacks: string[] }> {
  const columns = (await scan(text)).tokens.flatMap((token) => {
    const name = /^o\d+$/.test(token.text) ? from[Number(token.text.slice(1)) - 1] : undefined;
    return name === undefined ? [] : { ...token, text: name };
  });
  return {
    text: spliced(
      text,
      columns.map((column) => ({ ...column, text: `o${to.indexOf(column.text) + 1}` })),
    ),
    keys: spliced(text, columns).replace(/^USING btree | WHERE shown$|(?<= WHERE \()shown AND /g, ""),
    lacks: columns.map((column) => column.text).filter((name) => !to.includes(name)),
  };
}

/**
 * Gives a successor's storage its predecessor's indexes, by column name. Each keeps its number, and new ones get
 * numbers that no original ever had. Returns a note on each that is lost.
 */
export async function carryIndexes(
  tx: Executor,
  from: { id: number; columns: string[] },
  to: { id: number; columns: string[] },
): Promise<string[]> {
  const [old, asked] = [await indexesOn(tx, from.id), await indexesOn(tx, to.id)];
  const originals = await originalNames(tx, from.id);
  const nameOf = (number: number): string => `v${to.id}_index${number}`;
  const rename = (name: string, number: number) =>
    tx.execute(sql.raw(`ALTER INDEX ${name} RENAME TO ${nameOf(number)}`));
  let last = Math.max(originals.length, ...[...old, ...asked].map(({ number }) => number ?? 0));
  for (const index of asked) {
    await rename(index.name, ++last);
    index.name = `tidemark.${nameOf(last)}`;
  }
  const notes: string[] = [];
  for (const index of old) {
    const number = index.number ?? ++last;
    const { text, keys, lacks } = await moved(index.text, from.columns, to.columns);
    const label = [index.isUnique ? "The unique index" : "The index", originals[number - 1] ?? [], "on", keys]
      .flat()
      .join(" ");
    if (lacks.length > 0) {
      notes.push(`${label} was left out, as there is no column ${lacks[0]} now.`);
      continue;
    }
    const same = asked.find((other) => other.isUnique === index.isUnique && other.text === text);
    if (same) {
      asked.splice(asked.indexOf(same), 1);
      await rename(same.name, number);
      continue;
    }
    const refusal = await refusalOf(
      tx,
      `CREATE ${index.isUnique ? "UNIQUE " : ""}INDEX ${nameOf(number)} ON tidemark.v${to.id}_result ${text}`,
    );
    if (refusal === null) continue;
    if (index.isUnique) {
      throw new TidemarkError(
        "index_does_not_fit",
        `${label} does not fit the new columns: ${refusal}.`,
        `Keep its columns' types, or give up what it enforces with DROP INDEX ${index.name}.`,
      );
    }
    notes.push(`${label} was left out, as it does not fit the new columns: ${refusal}.`);
  }
  return notes;
}
