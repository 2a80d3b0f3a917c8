import { sql } from "drizzle-orm";
import { scan } from "libpg-query";
import { type Executor, queryRows } from "../../database/connect";

interface StoredIndex {
  isUnique: boolean;
  /** From USING to the end, over the storage's columns o1, o2… */
  text: string;
}

function indexesOn(tx: Executor, viewId: number): Promise<StoredIndex[]> {
  return queryRows(
    tx,
    sql`SELECT indisunique AS "isUnique", substring(pg_get_indexdef(c.oid) FROM ${`v${viewId}_result (USING .*)$`}::text) AS text
        FROM pg_index JOIN pg_class c ON c.oid = indexrelid
        WHERE indrelid = to_regclass(${`tidemark.v${viewId}_result`}) AND indisvalid AND relname !~ '_lookup[0-9]+$' ORDER BY c.oid`,
  );
}

/** Returns the index over the columns' new places, and the columns that have none. */
async function moved(text: string, from: string[], to: string[]): Promise<{ text: string; lacks: string[] }> {
  const lacks: string[] = [];
  const words = (await scan(text)).tokens.map(({ text: word }) => {
    const name = /^o\d+$/.test(word) ? from[Number(word.slice(1)) - 1] : undefined;
    if (name === undefined) return word;
    if (!to.includes(name)) lacks.push(name);
    return `o${to.indexOf(name) + 1}`;
  });
  return { text: words.join(" "), lacks };
}

/** Gives a successor's storage its predecessor's indexes, by column name. Returns a note on each that is lost. */
export async function carryIndexes(
  tx: Executor,
  from: { id: number; columns: string[] },
  to: { id: number; columns: string[] },
): Promise<string[]> {
  const asked = await indexesOn(tx, to.id);
  const present = new Set<string>();
  for (const { isUnique, text } of asked) present.add(`${isUnique} ${(await moved(text, [], [])).text}`);
  const notes: string[] = [];
  let count = asked.length;
  for (const index of await indexesOn(tx, from.id)) {
    const { text, lacks } = await moved(index.text, from.columns, to.columns);
    const unique = index.isUnique ? "UNIQUE " : "";
    if (lacks.length > 0)
      notes.push(`${unique ? "A unique" : "An"} index was left out, as there is no column ${lacks[0]} now.`);
    else if (!present.has(`${index.isUnique} ${text}`))
      await tx.execute(
        sql.raw(`CREATE ${unique}INDEX v${to.id}_index${++count} ON tidemark.v${to.id}_result ${text}`),
      );
  }
  return notes;
}
