import { sql } from "drizzle-orm";
import { parse, scan } from "libpg-query";
import { findAll } from "../../compiler/syntax/tree";
import type { Executor } from "../../database/connect";
import { runStatements } from "../../views/install-plan";
import { copyAccess } from "./access";
import { columnList, type Description } from "./describe";
import { exactText, spliced } from "./exact-text";
import { requireSameOperators } from "./session";
import type { Survey } from "./survey";
import { commentOn, createIndex } from "./traits";

/** A copy is built in a schema of its own, where it and its indexes can have their final names. */
export const stagingSchema = ({ oid }: Description): string => `tidemark_swap_${oid}`;
export const stagedName = (view: Description): string => `${stagingSchema(view)}.${view.name}`;

/** Nobody else sees the schema, since it is dropped before the transaction ends. */
export async function createStaging(tx: Executor, view: Description): Promise<void> {
  const schema = stagingSchema(view);
  await runStatements(tx, [
    `CREATE SCHEMA ${schema}`,
    `GRANT USAGE ON SCHEMA ${schema} TO PUBLIC`,
    `GRANT CREATE ON SCHEMA ${schema} TO ${view.owner}`,
  ]);
}

/** Makes an empty materialized view like `view`. It has its owner before any of its code can run. */
export async function stageMaterialized(tx: Executor, view: Description, query: string): Promise<void> {
  const name = stagedName(view);
  const { storage, columnSettings } = view.traits;
  await runStatements(tx, [
    `CREATE MATERIALIZED VIEW ${name} ${columnList(view)} ${storage} AS ${await exactText(query)} WITH NO DATA`,
    ...view.columns.flatMap((column, place) =>
      (columnSettings[place] ?? []).map(
        (setting) => `ALTER MATERIALIZED VIEW ${name} ALTER COLUMN ${column.name} ${setting}`,
      ),
    ),
  ]);
  await copyAccess(tx, view, name);
}

export async function fill(tx: Executor, name: string): Promise<void> {
  await runStatements(tx, [`REFRESH MATERIALIZED VIEW ${name}`, `ANALYZE ${name}`]);
}

export async function finishMaterialized(tx: Executor, view: Description, withRows: boolean): Promise<void> {
  const name = stagedName(view);
  if (withRows) await tx.execute(sql.raw(`REFRESH MATERIALIZED VIEW ${name}`));
  for (const index of view.traits.indexes) {
    const indexName = `${stagingSchema(view)}.${index.name}`;
    await runStatements(tx, [
      await exactText(createIndex(index, name)),
      ...index.alterations.map((alteration) => `ALTER INDEX ${indexName} ${alteration}`),
      ...commentOn(`INDEX ${indexName}`, index.comment),
      ...(index.isClustered ? [`ALTER MATERIALIZED VIEW ${name} CLUSTER ON ${index.name}`] : []),
    ]);
  }
  if (withRows) await tx.execute(sql.raw(`ANALYZE ${name}`));
}

/** A printed query, reading the staged copies of `views`. PostgreSQL qualifies a name that a CTE would hide. */
async function overStaged(query: string, views: Description[]): Promise<string> {
  const [tree, { tokens }] = [await parse(query), await scan(query)];
  const hidden = findAll("CommonTableExpr", tree).map(({ ctename }) => ctename);
  const edits = findAll("RangeVar", tree).flatMap(({ schemaname, relname, location }) => {
    const view = views.find(
      ({ parsed }) =>
        parsed.name === relname &&
        (schemaname ? parsed.schema === schemaname : parsed.isVisible && !hidden.includes(relname)),
    );
    const first = tokens.findIndex(({ start }) => start === location);
    const end = tokens[schemaname ? first + 2 : first]?.end;
    return view && location && end ? { start: location, end, text: stagedName(view) } : [];
  });
  return spliced(query, edits);
}

/** A view that is not populated is filled for a while if one that is reads it. */
export function needsRows(view: Description, survey: Survey): boolean {
  const reads = (other: Description): boolean => other.oid !== view.oid && other.sources.includes(view.oid);
  return view.isPopulated || survey.rebuilt.some((other) => reads(other) && needsRows(other, survey));
}

/** One that also reads a replaced view through a plain view would mix old rows and new, until the swap. */
export function fillsAfterSwap(view: Description, survey: Survey): boolean {
  const reads = (other: Description): boolean => other.oid !== view.oid && view.sources.includes(other.oid);
  return (
    survey.repointed.some(reads) ||
    survey.rebuilt.some((other) => reads(other) && fillsAfterSwap(other, survey))
  );
}

/** Follows the staging of the root. */
export async function stageDependents(tx: Executor, survey: Survey): Promise<void> {
  for (const view of survey.rebuilt) {
    await createStaging(tx, view);
    await stageMaterialized(tx, view, await overStaged(view.query, [survey.root, ...survey.rebuilt]));
    await requireSameOperators(tx, view, stagedName(view));
    await finishMaterialized(tx, view, needsRows(view, survey) && !fillsAfterSwap(view, survey));
  }
}
