import { type SQL, sql } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import { scanSync } from "libpg-query";
import { readInstallFiles } from "../../catalog/read-install-files";
import type { Executor } from "../../database/connect";

/** Splits SQL at each `separator` outside brackets, up to the bracket that closes it, if one does. */
function split(text: string, separator: string): { parts: string[]; rest: string } {
  const bytes = Buffer.from(text);
  const parts: string[] = [];
  let [from, depth] = [0, 0];
  for (const { text: word, start, end } of scanSync(text).tokens) {
    depth += Number(word === "(" || word === "[") - Number(word === ")" || word === "]");
    if (depth > 0 || (depth === 0 && word !== separator)) continue;
    parts.push(bytes.subarray(from, start).toString());
    from = end;
    if (depth < 0) return { parts, rest: bytes.subarray(end).toString() };
  }
  return { parts: [...parts, bytes.subarray(from).toString()], rest: "" };
}

/**
 * A call of one of the catalog's functions, as a subquery. The function must be one query, or in PL/pgSQL
 * some initialised variables and a last RETURN; any statement between them may only be a short cut.
 */
function expansion(name: string, args: string[]): string {
  const header = new RegExp(
    String.raw`FUNCTION tidemark\.${name}\((.*?)\)\s+RETURNS (?:TABLE \((.*?)\))?.*?\$\$(.*?)\$\$`,
    "s",
  );
  const [, parameters = "", columns, body] = readInstallFiles().routines.flatMap(
    (routine) => header.exec(routine) ?? [],
  );
  if (body === undefined) throw new Error(`There is no function tidemark.${name}.`);
  const statements = split(body.replace(/^\s*--.*$/gm, ""), ";").parts;
  const given = parameters.split(", ").map((parameter, place) => {
    const [variable, type] = parameter.split(" ");
    return `(${args[place]})${type === "anyelement" ? "" : `::${type}`} AS ${variable}`;
  });
  const declared = statements.flatMap((statement) => {
    const [, variable, type, value] = /^\s*(?:DECLARE\s+)?(\w+) (\S+) := (.*)/s.exec(statement) ?? [];
    return value ? `LATERAL (SELECT (${value})::${type} AS ${variable} OFFSET 0) AS set_${variable}` : [];
  });
  const [, isQuery, returned] = /\bRETURN (QUERY)?(.*)/s.exec(statements.at(-2) ?? "") ?? [];
  const query = returned === undefined ? body : isQuery ? returned : `SELECT ${returned}`;
  const names = columns?.split(", ").map((column) => column.split(" ")[0]) ?? ["value"];
  const from = [
    `(SELECT ${given.join(", ")} OFFSET 0) AS given`,
    ...declared,
    `LATERAL (${query}) AS result (${names})`,
  ];
  const select = `SELECT result.* FROM ${from.join(", ")}`;
  // COALESCE makes a scalar subquery fit wherever a function may stand, FROM included.
  return columns ? `LATERAL (${select})` : `COALESCE((${select}))`;
}

function inlined(text: string): string {
  const { tokens } = scanSync(text);
  const place = tokens.findIndex(
    (token, at) => token.text === "tidemark" && tokens[at + 1]?.text === "." && tokens[at + 3]?.text === "(",
  );
  if (place < 0) return text;
  const bytes = Buffer.from(text);
  const { parts, rest } = split(bytes.subarray(tokens[place + 3]?.end).toString(), ",");
  const call = inlined(expansion(tokens[place + 2]?.text ?? "", parts));
  return bytes.subarray(0, tokens[place]?.start).toString() + call + (rest && inlined(rest));
}

/**
 * Lets the compiler's probe ask its questions where there is no catalog and nothing can be created. The
 * functions that it calls are expanded from the files that would install them, so the rules are the same.
 */
export function withoutCatalog(tx: Executor): Executor {
  const execute = (query: SQL): unknown =>
    tx.execute(sql.raw(inlined(new PgDialect().sqlToQuery(sql`${query}`.inlineParams()).sql)));
  return Object.assign(Object.create(tx), { execute });
}
