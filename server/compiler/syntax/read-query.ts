import { hasSqlDetails, type Node, parse, type RawStmt, scan } from "libpg-query";
import { TidemarkError } from "../../errors";
import { MAX_QUERY_BYTES, requireWithinLimits, tooDeep, tooLong } from "./limits";
import { withPlainSpaces } from "./plain-spaces";
import { as, findAll, nameParts } from "./tree";

const WRITING_STATEMENTS = ["InsertStmt", "UpdateStmt", "DeleteStmt", "MergeStmt"] as const;

export interface UserQuery {
  /** One SELECT, with no trailing semicolon. */
  text: string;
  /** From a CREATE MATERIALIZED VIEW name (columns) statement. */
  columnNames: string[];
}

function invalid(message: string, hint: string): TidemarkError {
  return new TidemarkError("invalid_query", message, hint);
}

async function parseStatements(input: string): Promise<RawStmt[]> {
  try {
    return input.trim() ? ((await parse(input)).stmts ?? []) : [];
  } catch (error) {
    if (!hasSqlDetails(error) || /^(stack depth|memory exhausted)/.test(error.message)) throw tooDeep();
    const before = [...input].slice(0, error.sqlDetails?.cursorPosition).join("").split("\n");
    const place = `line ${before.length}, column ${(before.at(-1)?.length ?? 0) + 1}`;
    throw invalid(`The query does not parse: ${error.message} (${place}).`, "Correct the SQL at that place.");
  }
}

function requireReadOnly(query: Node | undefined): void {
  const select = as("SelectStmt", query);
  if (!select || select.intoClause || WRITING_STATEMENTS.some((kind) => findAll(kind, query).length > 0)) {
    throw invalid(
      "The query must be a SELECT that writes nothing.",
      "Give only the SELECT that defines the view.",
    );
  }
  if (findAll("LockingClause", query).length > 0) {
    throw invalid("The query locks rows, which would block writers.", "Remove FOR UPDATE or FOR SHARE.");
  }
}

/** Accepts a SELECT, or a whole CREATE [MATERIALIZED] VIEW statement, as people save or paste them. */
export async function readQuery(typed: string): Promise<UserQuery> {
  if (Buffer.byteLength(typed) > MAX_QUERY_BYTES) throw tooLong();
  if (typed.includes("\0")) throw invalid("The query contains a NUL character.", "Save it as UTF-8 text.");
  const input = await withPlainSpaces(typed.replace(/^\uFEFF/, ""));
  const bytes = Buffer.from(input);
  const [statement, ...others] = await parseStatements(input);
  if (!statement) throw invalid("The query is empty.", "Give the SELECT that defines the view.");
  if (others.length > 0) {
    throw invalid(
      `The query holds ${others.length + 1} statements.`,
      "Give only the one SELECT that defines the view.",
    );
  }

  const create = as("CreateTableAsStmt", statement.stmt);
  const materialized = create?.objtype === "OBJECT_MATVIEW" ? create : undefined;
  const plain = as("ViewStmt", statement.stmt);
  const query = materialized?.query ?? plain?.query ?? statement.stmt;
  requireWithinLimits(query);
  requireReadOnly(query);

  let tokens = (await scan(input)).tokens.filter(
    ({ tokenName, text }) => !/COMMENT/.test(tokenName) && text !== ";",
  );
  if (materialized || plain) {
    tokens = tokens.slice(tokens.findIndex(({ text }) => text.toLowerCase() === "as") + 1);
    const ending = / with( no)? data$/i.exec(
      ` ${tokens
        .slice(-3)
        .map(({ text }) => text)
        .join(" ")}`,
    );
    if (ending) tokens = tokens.slice(0, ending[1] ? -3 : -2);
  }
  return {
    text: bytes.subarray(tokens[0]?.start, tokens.at(-1)?.end).toString(),
    columnNames: nameParts(materialized?.into?.colNames ?? plain?.aliases),
  };
}
