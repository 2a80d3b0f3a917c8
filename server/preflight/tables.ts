import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../database/connect";
import { parseName } from "../views/find";
import { advised, type Check, failed, passed } from "./check";
import { membership, type Roles } from "./rights";

interface Table {
  name: string;
  schema: string;
  tableOwner: string;
  mayEnter: boolean;
  mayRead: boolean;
  mayLog: boolean;
}

async function checkTable(db: Executor, { owner }: Roles, typed: string): Promise<Check> {
  const { spelled } = await parseName(db, typed);
  // A cast to regclass would fail in a schema that the role may not use, which is one of the findings.
  const [table] = await queryRows<Table>(
    db,
    sql`SELECT name, quote_ident(nspname) AS schema, relowner::regrole::text AS "tableOwner",
          has_schema_privilege(owner, n.oid, 'USAGE') AS "mayEnter",
          has_table_privilege(owner, c.oid, 'SELECT') AS "mayRead", pg_has_role(owner, relowner, 'USAGE') AS "mayLog"
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace, format('%I.%I', nspname, relname) AS name,
          CAST(${owner}::text::regrole AS oid) AS owner
        WHERE relkind IN ('r', 'p')
          AND (name = ${spelled} OR CASE WHEN quote_ident(relname) = ${spelled} THEN pg_table_is_visible(c.oid) END)`,
  );
  if (!table)
    return failed(`table ${spelled}`, "There is no such table. Is its schema missing from the name?");
  const { name, schema, tableOwner, mayEnter, mayRead, mayLog } = table;
  const subject = `table ${name}`;
  const enter = mayEnter ? [] : [`GRANT USAGE ON SCHEMA ${schema} TO ${owner};`];
  if (!mayLog) {
    const join = await membership(db, tableOwner, owner);
    const own = join.length > 0 ? join : [`ALTER TABLE ${name} OWNER TO ${owner};`];
    return failed(
      subject,
      `It belongs to ${tableOwner}, and only its owner may add a log.`,
      ...enter,
      ...own,
    );
  }
  if (mayEnter && mayRead) return passed(subject, `${owner} may read it and add a log`);
  const read = mayRead ? [] : [`GRANT SELECT ON ${name} TO ${owner};`];
  return failed(subject, `${owner} may not read it.`, ...enter, ...read);
}

async function othersTables(db: Executor, { owner }: Roles): Promise<Check[]> {
  const groups = await queryRows<{ tableOwner: string; count: number; first: string }>(
    db,
    sql`SELECT relowner::regrole::text AS "tableOwner", count(*), min(format('%I.%I', nspname, relname)) AS first
        FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$|tidemark$)'
          AND NOT pg_has_role(${owner}::text::regrole::oid, relowner, 'USAGE')
        GROUP BY relowner ORDER BY 1`,
  );
  return Promise.all(
    groups.map(async ({ tableOwner, count, first }) => {
      const tables = count > 1 ? `${first} and ${count - 1} more` : first;
      const detail = `${owner} may not add a log to ${tables}, owned by ${tableOwner}.`;
      return advised("tables", detail, ...(await membership(db, tableOwner, owner)));
    }),
  );
}

export function checkTables(db: Executor, roles: Roles, tables: string[]): Promise<Check[]> {
  if (tables.length === 0) return othersTables(db, roles);
  return Promise.all(tables.map((table) => checkTable(db, roles, table)));
}
