import { drizzle } from "drizzle-orm/postgres-js";
import type postgres from "postgres";
import type { Database } from "./connect";

type Statement = Parameters<postgres.Sql["unsafe"]>;

/** Escapes letters too: tidemark.commits_at_once() looks for words in the statement, and a name may be one. */
function opaqueLiteral(text: string): string {
  return `E'${text.replace(/[ -~]/g, (character) => `\\x${character.charCodeAt(0).toString(16)}`)}'`;
}

/**
 * The same pool, on which every transaction names a person of the dashboard for tidemark.write_audit. A lone
 * statement gets a transaction of its own. SET LOCAL leaves nothing behind on a pooled connection and, unlike
 * set_config(), takes no snapshot, so the work can still choose its isolation level and lock first.
 */
export function actingAs({ $client }: Database, actor: string): Database {
  const $preamble = `SET LOCAL tidemark.actor = ${opaqueLiteral(actor)}; SET LOCAL tidemark.source = 'dashboard';`;
  const begin = (work: (tx: postgres.TransactionSql) => unknown): Promise<unknown> =>
    $client.begin(async (tx) => {
      await tx.unsafe($preamble);
      return work(tx);
    });
  // As lazy as the driver's own query, which drizzle either awaits or asks for its values.
  const unsafe = (...statement: Statement): object => ({
    // biome-ignore lint/suspicious/noThenProperty: it stands in for a promise
    then: (resolve: () => void, reject: () => void) =>
      begin((tx) => tx.unsafe(...statement)).then(resolve, reject),
    values: () => begin((tx) => tx.unsafe(...statement).values()),
  });
  // Drizzle overwrites a client's parsers, so it is given none of the pool's.
  const client = { begin, unsafe, options: { parsers: {}, serializers: {} } } as unknown as postgres.Sql;
  return Object.assign(drizzle({ client, casing: "snake_case" }), { $client, $preamble });
}
