import { sql } from "drizzle-orm";
import postgres from "postgres";
import { type Executor, queryRow } from "../database/connect";
import { rootCause, TidemarkError } from "../errors";

/** The statement of tidemark.lock_table(). An error's context quotes it in any language, and has the table's schema. */
const LOCK = /LOCK TABLE ONLY (.+) IN [A-Z ]+ MODE/;

/** Throws the error again, with its cause and cure if it refused the lock that changing a log's triggers takes. */
export async function explainRefusedLock(db: Executor, error: unknown): Promise<never> {
  const cause = rootCause(error);
  const table =
    cause instanceof postgres.PostgresError && cause.code === "42501" && cause.where?.match(LOCK)?.[1];
  if (!table) throw error;
  const { name, owner, hint } = await queryRow<{ name: string; owner: string; hint: string | null }>(
    db,
    sql`SELECT tidemark.qualified_name(base) AS name, owner::text, hint
        FROM to_regclass(${table}::text) AS base, tidemark.ownership_advice(base)`,
  ).catch(() => Promise.reject(error));
  if (hint === null) throw error;
  throw new TidemarkError(
    "42501",
    `${name} belongs to ${owner}, and only its owner may change or remove its log's triggers.`,
    hint,
  );
}
