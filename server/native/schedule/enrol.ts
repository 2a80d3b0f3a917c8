import { sql } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { mviewStates, mviews } from "../../catalog/schema/views";
import { setupTransaction } from "../../catalog/setup-transaction";
import { type Database, type Executor, queryRow } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { currentSettings } from "../../views/definition";
import { lookUpNative } from "../find";

/** Gives a materialized view its row in the catalog, unless it has one, and returns the id. */
export async function enrol(tx: Executor, name: string): Promise<number> {
  const view = await queryRow<{ id: number | null; query: string; grant: string | null }>(
    tx,
    sql`SELECT tidemark.native_id(oid) AS id, btrim(rtrim(pg_get_viewdef(oid, true), ';')) AS query,
          CASE WHEN NOT pg_has_role(relowner, 'USAGE') THEN format('GRANT %s TO %I;', relowner::regrole, current_user) END AS grant
        FROM pg_class WHERE oid = ${name}::regclass`,
  );
  if (view.id !== null) return view.id;
  if (view.grant) {
    throw new TidemarkError(
      "missing_rights",
      `Only the owner of ${name} may refresh it.`,
      `Have an administrator run: ${view.grant}`,
    );
  }
  const [{ id } = { id: 0 }] = await tx
    .insert(mviews)
    .values({
      kind: "native",
      relation: name,
      createdName: name,
      query: view.query,
      refreshMethod: "complete",
      completeOnlyReason: "it is a native materialized view",
      pinnedSettings: await currentSettings(tx),
    })
    .returning({ id: mviews.id });
  await tx.insert(mviewStates).values({ viewId: id });
  await tx.execute(sql`SELECT tidemark.note_native_identity(${id}::int)`);
  await writeAudit(tx, "enrol", name);
  return id;
}

/**
 * If `name` is a native materialized view, makes it one that alterView and refreshView know. The view itself
 * is not changed. Any other name is left for them to judge.
 */
export async function enrolIfNative(db: Database, name: string): Promise<void> {
  const found = await lookUpNative(db, name);
  if (!found) return;
  const known = sql`SELECT tidemark.native_id(${found.oid}::int8::regclass) AS id`;
  if ((await queryRow<{ id: number | null }>(db, known)).id === null)
    await setupTransaction(db, (tx) => enrol(tx, found.name));
}
