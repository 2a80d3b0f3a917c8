import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../database/connect";
import { describeError, TidemarkError } from "../errors";

export interface FoundView {
  id: number;
  name: string;
}

export interface ParsedName {
  /** Schema-qualified, with the current schema if none was given, and quoted where SQL needs it. */
  qualified: string;
  schema: string | null;
  /** As given, but spelled the way PostgreSQL prints it. */
  spelled: string;
}

export async function parseName(db: Executor, name: string): Promise<ParsedName> {
  const invalid = (why: string): TidemarkError =>
    new TidemarkError(
      "invalid_name",
      `${JSON.stringify(name)} is not a valid name: ${why}.`,
      'Spell it as in SQL: daily_sales, sales.daily or "Mixed Case", quotes included.',
    );
  const parsed = await queryRow<ParsedName & { parts: number; longest: number }>(
    db,
    sql`SELECT schema, concat_ws('.', quote_ident(schema), quote_ident(parts[count])) AS qualified, count AS parts,
          (SELECT string_agg(quote_ident(part), '.') FROM unnest(parts) part) AS spelled,
          (SELECT max(octet_length(part)) FROM unnest(parts) part) AS longest
        FROM parse_ident(${name}::text) AS parts, cardinality(parts) AS count, coalesce(parts[count - 1], current_schema()) AS schema`,
  ).catch((error: unknown) => {
    throw describeError(error).code.startsWith("22") ? invalid("SQL would not read it as one") : error;
  });
  if (parsed.parts > 2) throw invalid("it has more parts than a schema and a name");
  if (parsed.longest > 63) throw invalid("it is longer than PostgreSQL's 63 bytes");
  return parsed;
}

/** A view whose relation was dropped by hand is found under the name that it was created with. */
export async function findView(db: Executor, name: string): Promise<FoundView> {
  const { qualified, spelled } = await parseName(db, name);
  const [found] = await queryRows<FoundView>(
    db,
    sql`SELECT id, tidemark.view_name(id) AS name FROM coalesce(
          (SELECT id FROM tidemark.mviews
           WHERE relation = (SELECT to_regclass(${spelled})) AND tidemark.view_relation(id) IS NOT NULL LIMIT 1),
          (SELECT id FROM tidemark.mviews WHERE created_name = ${qualified} AND tidemark.view_relation(id) IS NULL LIMIT 1)
        ) AS id WHERE id IS NOT NULL`,
  );
  if (found) return found;
  throw new TidemarkError(
    "unknown_view",
    `There is no Tidemark view named ${spelled}.`,
    "`tidemark status` lists the views.",
  );
}

const REPLACED = "it was replaced by a plain view";

/** Why a view has no query to work from, or null if it has one. Unbinding and CASCADE leave the same traces. */
export async function whyNotIntact(db: Executor, viewId: number): Promise<string | null> {
  const { exists, isIntact, wasReplaced } = await queryRow<
    Record<"exists" | "isIntact" | "wasReplaced", boolean>
  >(
    db,
    sql`SELECT tidemark.view_relation(${viewId}::int) IS NOT NULL AS exists, tidemark.view_is_intact(${viewId}::int) AS "isIntact",
          tidemark.was_replaced(${viewId}::int) AS "wasReplaced"`,
  );
  if (isIntact) return null;
  if (wasReplaced) return REPLACED;
  return exists
    ? "it was unbound, or something that its query reads was dropped"
    : "it was dropped behind Tidemark's back";
}

/** `what` follows "cannot", as in "be verified". */
export async function requireIntact(db: Executor, { id, name }: FoundView, what: string): Promise<void> {
  const reason = await whyNotIntact(db, id);
  if (reason === null) return;
  throw new TidemarkError(
    "view_gone",
    `${name} cannot ${what}: ${reason}.`,
    reason === REPLACED
      ? "Drop or rename that view and run `tidemark rebind`, or keep it and remove what is left with `tidemark drop`."
      : "Make it again with `tidemark rebind`, or remove it with `tidemark drop`.",
  );
}
