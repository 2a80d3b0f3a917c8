import type { SQL } from "drizzle-orm";
import type { PgDatabase } from "drizzle-orm/pg-core";
import { drizzle, type PostgresJsDatabase, type PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { TidemarkError } from "../errors";
import { defaultTls, withTlsFiles } from "./tls";
import { checkedUrl, invalidUrl } from "./url";

export type Database = PostgresJsDatabase & {
  $client: postgres.Sql;
  /** Statements that start every transaction. Whoever uses `$client` directly must send them. */
  $preamble?: string;
};
/** A pool or an open transaction. */
export type Executor = PgDatabase<PostgresJsQueryResultHKT>;

const INT8 = 20;
const TIMESTAMPTZ = 1184;
const NUMERIC = 1700;

function openClient(url: string | undefined): postgres.Sql {
  const options = {
    // A purge or refresh may wait on a lock, and nothing should queue behind it on its connection.
    max_pipeline: 1,
    // Named statements break behind a pooler in transaction mode.
    prepare: false,
    connect_timeout: 10,
    idle_timeout: 60,
    // Seconds. By default the driver goes on failing for up to 20 after the database is back.
    backoff: 1,
    onnotice: false,
    ssl: defaultTls(url),
    connection: { application_name: "tidemark", DateStyle: "ISO", standard_conforming_strings: "on" },
  } as const;
  const checked = withTlsFiles(url ? checkedUrl(url) : undefined);
  try {
    const client = postgres(checked, options);
    // A socket has no TLS, and libpq ignores sslmode there. A pool opens nothing until it is used.
    return client.options.path ? postgres(checked, { ...options, ssl: false }) : client;
  } catch (error) {
    // The driver's message may quote the URL, password included.
    if (!(error as NodeJS.ErrnoException).syscall) throw invalidUrl("a parameter is not supported");
    throw new TidemarkError(
      "unreadable_file",
      "A certificate or key that the connection URL names cannot be read.",
      "Check the paths in sslrootcert, sslcert and sslkey.",
    );
  }
}

/** Without a URL, libpq's PG* variables apply. Counts arrive as numbers and times as ISO strings. */
export function connect(url?: string): Database {
  const db = drizzle(openClient(url), { casing: "snake_case" });
  Object.assign(db.$client.options.parsers, {
    [INT8]: Number,
    [NUMERIC]: Number,
    [TIMESTAMPTZ]: (text: string): string => new Date(text).toISOString(),
  });
  return db;
}

export function disconnect(db: Database): Promise<void> {
  return db.$client.end({ timeout: 5 });
}

export async function queryRows<Row>(db: Executor, query: SQL): Promise<Row[]> {
  return [...(await db.execute(query))] as Row[];
}

/** For statements that always return exactly one row. */
export async function queryRow<Row>(db: Executor, query: SQL): Promise<Row> {
  const [row] = await queryRows<Row>(db, query);
  if (!row) throw new Error("A statement that always returns a row returned none.");
  return row;
}
