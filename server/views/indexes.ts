import { parseSelect } from "../compiler/syntax/text";
import { as, nameParts } from "../compiler/syntax/tree";
import { TidemarkError } from "../errors";

export interface IndexRequest {
  /** As it would follow ORDER BY, such as `day DESC, "Region"`. */
  columns: string;
  isUnique: boolean;
}

function storedColumns(columns: string, names: string[]): string[] {
  const invalid = new TidemarkError(
    "invalid_index",
    `${JSON.stringify(columns)} is not a list of the view's columns.`,
    `Separate them with commas and spell them as in SQL. The view has: ${names.join(", ")}.`,
  );
  let keys: ReturnType<typeof parseSelect>["sortClause"];
  try {
    keys = parseSelect(`SELECT ORDER BY ${columns}`).sortClause;
  } catch {
    throw invalid;
  }
  return (keys ?? []).map((key) => {
    const { node, sortby_dir } = as("SortBy", key) ?? {};
    const position = names.indexOf(nameParts(as("ColumnRef", node)?.fields).join(".")) + 1;
    if (position === 0) throw invalid;
    return `o${position}${sortby_dir === "SORTBY_DESC" ? " DESC" : ""}`;
  });
}

/** Users read a plain view, so the indexes that they ask for go on its storage. */
export function indexStatements(prefix: string, names: string[], requests: IndexRequest[]): string[] {
  return requests.map(
    ({ columns, isUnique }, index) =>
      `CREATE ${isUnique ? "UNIQUE " : ""}INDEX ${prefix}_index${index + 1} ON tidemark.${prefix}_result
       (${storedColumns(columns, names).join(", ")}) WHERE shown`,
  );
}
