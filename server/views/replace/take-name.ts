import { sql } from "drizzle-orm";
import { sentence } from "../../catalog/reads/verdict-sentences";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";
import { unpopulatedView } from "../create";
import { applySettings } from "../definition";

export interface Succession {
  /** The name that readers use, whether or not a relation still has it. */
  name: string;
  oldId: number;
  newId: number;
  columns: string[];
}

interface Dependent {
  /** As users know it. */
  label: string;
  /** Makes a plain view look its names up again. Null for anything else. */
  statement: string | null;
  settings: Record<string, string> | null;
}

/** Whether the old columns all stay as they are, with any new ones after them, as CREATE OR REPLACE VIEW needs. */
export async function keepsColumns(tx: Executor, { oldId, newId }: Succession): Promise<boolean> {
  const columnsOf = (id: number) => sql`
    SELECT attnum, attname, atttypid, atttypmod, attcollation FROM pg_attribute
    WHERE attrelid = (SELECT tidemark.view_relation(${id}::int)) AND attnum > 0`;
  const { keeps } = await queryRow<{ keeps: boolean }>(
    tx,
    sql`SELECT tidemark.view_relation(${oldId}::int) IS NOT NULL AND NOT EXISTS (${columnsOf(oldId)} EXCEPT ${columnsOf(newId)}) AS keeps`,
  );
  return keeps;
}

/** What depends on a view or its row type, less what the compiler made. */
function dependentsOf(tx: Executor, viewId: number): Promise<Dependent[]> {
  return queryRows(
    tx,
    sql`SELECT DISTINCT coalesce('Tidemark view ' || tidemark.view_name(v.id), pg_describe_object(c.tableoid, c.oid, 0),
                                 pg_describe_object(d.classid, d.objid, d.objsubid)) AS label, v.pinned_settings AS settings,
          CASE WHEN c.relkind = 'v' THEN format('CREATE OR REPLACE VIEW %s %s AS %s', tidemark.qualified_name(c.oid),
                 'WITH (' || array_to_string(c.reloptions, ', ') || ')', pg_get_viewdef(c.oid)) END AS statement
        FROM pg_class old JOIN pg_type t ON t.oid = old.reltype
        JOIN pg_depend d ON d.deptype = 'n' AND (d.refclassid, d.refobjid) IN ((old.tableoid, old.oid), (t.tableoid, t.oid), (t.tableoid, t.typarray))
        LEFT JOIN pg_rewrite r ON r.tableoid = d.classid AND r.oid = d.objid AND r.rulename = '_RETURN'
        LEFT JOIN pg_class c ON c.oid = r.ev_class
        LEFT JOIN tidemark.mviews v ON c.relnamespace = 'tidemark'::regnamespace AND c.relname = 'v' || v.id || '_definition'
        WHERE old.oid = (SELECT tidemark.view_relation(${viewId}::int)) AND c.oid IS DISTINCT FROM old.oid
          AND (v.id IS NOT NULL OR (pg_identify_object(coalesce(c.tableoid, d.classid), coalesce(c.oid, d.objid), 0)).schema IS DISTINCT FROM 'tidemark')
        ORDER BY 1`,
  );
}

async function repoint(tx: Executor, name: string, { label, statement, settings }: Dependent): Promise<void> {
  const refusal = (why: string): TidemarkError =>
    new TidemarkError(
      "view_has_dependents",
      sentence(`The columns of ${name} would change, and ${label} cannot follow: ${why}`),
      "Keep the present columns first, with their names and types, and add new ones after them; or change or drop that object first.",
    );
  if (statement === null) throw refusal("only plain views and Tidemark views can");
  // The text was printed under this session's settings, and only adds the schemas of its operators.
  if (settings) {
    const { path } = await queryRow<{ path: string }>(
      tx,
      sql`SELECT concat_ws(', ', nullif(current_setting('search_path'), ''), ${settings.search_path}::text) AS path`,
    );
    await applySettings(tx, { search_path: path });
  }
  await tx.execute(sql.raw(statement)).catch((error: unknown) => {
    const { code, message } = describeError(error);
    throw code.startsWith("42") ? refusal(message) : error;
  });
}

/**
 * Puts a relation with the successor's columns under the name. Where the columns allow, that is the one that
 * readers have now. Otherwise it is a new one, and the old one is moved aside.
 */
export async function takeName(tx: Executor, succession: Succession): Promise<void> {
  const { name, oldId, newId, columns } = succession;
  const definition = unpopulatedView(name, newId, columns);
  if (await keepsColumns(tx, succession)) {
    await tx.execute(sql.raw(`CREATE OR REPLACE ${definition}`));
    return;
  }
  const { fittings, exists } = await queryRow<{ fittings: unknown; exists: boolean }>(
    tx,
    sql`SELECT tidemark.save_fittings(${oldId}::int) AS fittings, tidemark.view_relation(${oldId}::int) IS NOT NULL AS exists`,
  );
  const dependents = await dependentsOf(tx, oldId);
  // This first time only locks them, which readers do before they lock the view itself.
  for (const dependent of dependents) await repoint(tx, name, dependent);
  if (exists) await tx.execute(sql.raw(`ALTER VIEW ${name} RENAME TO tidemark_replaced_${oldId}`));
  await tx.execute(sql.raw(`CREATE ${definition}`));
  await tx.execute(
    sql`SELECT tidemark.apply_fittings(${name}::text::regclass, ${JSON.stringify(fittings)}::jsonb)`,
  );
  for (const dependent of dependents) await repoint(tx, name, dependent);
}
