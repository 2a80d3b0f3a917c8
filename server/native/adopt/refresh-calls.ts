import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import type { Description } from "../swap/describe";

export interface RefreshCall {
  source: "function" | "pg_cron" | "pg_stat_statements";
  /** The function, the job, or the role that ran it. */
  place: string;
  statement: string;
  /** False where the view's name is put together at run time. */
  isCertain: boolean;
}

export interface FoundCalls {
  calls: RefreshCall[];
  /** The places that this database lacks, or that this role may not read. */
  notSearched: RefreshCall["source"][];
}

type Text = { place: string; text: string };

const GAP = String.raw`(?:\s|--[^\n]*\n|/\*.*?\*/)+`;
const IDENTIFIER = String.raw`"(?:[^"]|"")+"|[\p{L}_][\p{L}\p{N}_$]*`;
const REFRESH = new RegExp(
  String.raw`\brefresh${GAP}materialized${GAP}view\b(?:${GAP}concurrently\b)?(?:${GAP})?` +
    String.raw`(?:(${IDENTIFIER})\s*\.\s*)?(${IDENTIFIER})?(?<rest>[^;\n]{0,80})`,
  "gisu",
);

const unquoted = (word: string): string =>
  word.startsWith('"')
    ? word.slice(1, -1).replaceAll('""', '"')
    : word.replace(/[A-Z]/g, (c) => c.toLowerCase());

/** Bodies may be in any language and hold SQL in strings, so they are searched as text. */
function callsIn(text: string, { parsed }: Description): Pick<RefreshCall, "statement" | "isCertain">[] {
  return [...text.matchAll(REFRESH)].flatMap(([statement, schema, name, rest = ""]) => {
    const isInSchema = !schema || unquoted(schema) === parsed.schema;
    const isCertain = name !== undefined && unquoted(name) === parsed.name;
    const isComputed = (name === undefined ? /^['"%${]/ : /^(\.|%|'\s*\|\|)/).test(rest);
    return isInSchema && (isCertain || isComputed) ? { statement: statement.trim(), isCertain } : [];
  });
}

async function statementsView(tx: Executor): Promise<SQL> {
  const [found] = await queryRows<{ schema: string }>(
    tx,
    sql`SELECT extnamespace::regnamespace::text AS schema FROM pg_extension WHERE extname = 'pg_stat_statements'`,
  );
  return sql.raw(`${found?.schema ?? "pg_catalog"}.pg_stat_statements`);
}

/** The calls of REFRESH MATERIALIZED VIEW that would fail once the name is a plain view. */
export async function findRefreshCalls(tx: Executor, view: Description): Promise<FoundCalls> {
  const searches: [RefreshCall["source"], SQL][] = [
    [
      "function",
      sql`SELECT (pg_identify_object(tableoid, oid, 0)).identity AS place, prosrc AS text FROM pg_proc
          WHERE pronamespace <> 'tidemark'::regnamespace AND prosrc ~* 'materialized'`,
    ],
    [
      "pg_cron",
      sql`SELECT concat_ws(' ', 'job', jobid, '(' || jobname || ')') AS place, command AS text FROM cron.job
          WHERE database = current_database()`,
    ],
    [
      "pg_stat_statements",
      sql`SELECT DISTINCT 'role ' || userid::regrole AS place, query AS text FROM ${await statementsView(tx)}
          WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND query ~* 'materialized'
            AND query !~* '\\mcreate\\s+(or\\s+replace\\s+)?(function|procedure)'`,
    ],
  ];
  const found: FoundCalls = { calls: [], notSearched: [] };
  for (const [source, query] of searches) {
    const texts = await tx
      .transaction((trial) => queryRows<Text>(trial, sql`${query} ORDER BY 1, 2`))
      .catch(() => null);
    if (!texts) found.notSearched.push(source);
    for (const { place, text } of texts ?? [])
      found.calls.push(...callsIn(text, view).map((call) => ({ source, place, ...call })));
  }
  return found;
}
