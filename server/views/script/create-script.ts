import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import { actAsCatalogOwner } from "../../catalog/setup-transaction";
import { readQuery } from "../../compiler/syntax/read-query";
import { type Database, type Executor, queryRow, queryRows } from "../../database/connect";
import { quoteIdentifier, quoteLiteral } from "../../database/quote";
import { Recording, recordings } from "../../database/recording";
import { rolledBack } from "../../database/rolled-back";
import { allowedName, type NewView, register } from "../create";
import { applySettings } from "../definition";
import { requireSchedule } from "../schedule/schedule";
import { renderScript } from "./render";

/** The id in the name of a view's storage. */
const STORAGE_ID = /(?<=\btidemark"?\."?v)\d+(?=_)/g;

/** A plan names the storage of the Tidemark views that it reads, which have other ids elsewhere. */
async function lookUpByName(tx: Executor, recording: Recording, viewId: number): Promise<void> {
  const ids = recording.steps.flatMap((step) => step.match(STORAGE_ID) ?? []);
  const upstream = await queryRows<{ id: number; name: string }>(
    tx,
    sql`SELECT id, tidemark.view_name(id) AS name FROM tidemark.mviews
        WHERE id = ANY (${`{${[...new Set(ids)]}}`}::int[]) AND id <> ${viewId}::int ORDER BY name`,
  );
  for (const { id, name } of upstream) {
    const standIn = recording.lookUpFirst(sql`SELECT ARRAY[tidemark.view_id(${name}::regclass)::text]`);
    recording.edit((step) => step.replace(STORAGE_ID, (found) => (found === `${id}` ? `${standIn}` : found)));
  }
}

/** Has the script check, before it relies on the plan, that its database is as the plan assumes. */
async function checkSources(tx: Executor, { steps }: Recording, viewId: number): Promise<void> {
  const { facts } = await queryRow<{ facts: string[] }>(
    tx,
    sql`SELECT to_json(tidemark.describe_sources(${viewId}::int)) AS facts`,
  );
  const defined = steps.findIndex((step) => step.startsWith(`CREATE VIEW tidemark.v${viewId}_definition`));
  const expected = facts.map((fact) => `\n  ${quoteLiteral(fact)}`);
  steps.splice(defined + 1, 0, `SELECT tidemark.require_sources(${viewId}, ARRAY[${expected}])`);
}

/**
 * The SQL that creates a view in any copy of this schema. It is what `register` does, recorded in a transaction
 * that is rolled back. The view is made under a draft name, since it may exist here already.
 */
export async function createScript(db: Database, view: NewView): Promise<{ name: string; sql: string }> {
  const query = await readQuery(view.query);
  await requireSchedule(db, view);
  return rolledBack(db, async (tx) => {
    await actAsCatalogOwner(tx);
    await applySettings(tx, { lock_timeout: "5s" });
    const { name, schema } = await allowedName(tx, view.name);
    const draft = { ...view, name: `${quoteIdentifier(schema)}.draft_${randomBytes(8).toString("hex")}` };
    const recording = new Recording();
    const made = await recordings.run(recording, () =>
      register(tx, { ...draft, allowPublication: true }, query),
    );

    const plainLiteral = (text: string): string => `'${text.replaceAll("'", "''")}'`;
    for (const spell of [quoteLiteral, plainLiteral, String]) {
      recording.edit((step) => step.replaceAll(spell(made.name), () => spell(name)));
    }
    await lookUpByName(tx, recording, made.id);
    await checkSources(tx, recording, made.id);
    return { name, sql: renderScript({ ...view, name, query: query.text }, recording) };
  });
}
