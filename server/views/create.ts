import { eq, sql } from "drizzle-orm";
import { writeAudit } from "../audit/write";
import { type PublicationConsent, requirePublicationConsent } from "../catalog/publications";
import { type LOG_KINDS, mviewStates, mviews } from "../catalog/schema/views";
import { setupTransaction } from "../catalog/setup-transaction";
import { createSource } from "../compiler/compile";
import { bareResult } from "../compiler/emit/complete";
import { createTable } from "../compiler/emit/tables";
import type { Explanation } from "../compiler/explain";
import { readQuery, type UserQuery } from "../compiler/syntax/read-query";
import { type Database, type Executor, queryRow } from "../database/connect";
import { quoteIdentifier, quoteLiteral } from "../database/quote";
import { TidemarkError } from "../errors";
import { createDefinition, currentSettings } from "./definition";
import { dropViewById } from "./drop";
import { parseName } from "./find";
import { indexStatements } from "./indexes";
import { installPlan, type RefreshMethod, runStatements, targetOf } from "./install-plan";
import { type RefreshOutcome, refreshView } from "./refresh";
import { requireSchedule, type Schedule, saveSchedule } from "./schedule";
import { DEFAULT_TARGET_LAG } from "./target-lag";

export interface NewView extends PublicationConsent, Schedule {
  name: string;
  query: string;
  refresh?: RefreshMethod;
  /** Reading it gives the current answer, whatever is pending. */
  realTime?: boolean;
  /** Without it, the view shares whichever log a table has, and a table that has none gets a commit-SCN log. */
  log?: (typeof LOG_KINDS)[number];
  /** Each a list of columns, such as "day, region". */
  indexes?: string[];
  uniqueIndexes?: string[];
  withData?: boolean;
}

export interface CreatedView {
  id: number;
  name: string;
  explanation: Explanation;
  /** Null without data. */
  refresh: RefreshOutcome | null;
}

async function freeName(tx: Executor, given: string): Promise<string> {
  const { qualified, schema } = await parseName(tx, given);
  if (schema === null || schema === "tidemark" || schema.startsWith("pg_")) {
    throw new TidemarkError(
      "invalid_name",
      `A view cannot be created as ${qualified}.`,
      "Name one of your own schemas, as in sales.daily.",
    );
  }
  const { isTaken } = await queryRow<{ isTaken: boolean }>(
    tx,
    sql`SELECT to_regclass(${qualified}) IS NOT NULL AS "isTaken"`,
  );
  if (isTaken)
    throw new TidemarkError(
      "name_taken",
      `${qualified} already exists.`,
      "Choose another name, or drop it first.",
    );
  return qualified;
}

export async function register(
  tx: Executor,
  view: NewView,
  query: UserQuery,
): Promise<Omit<CreatedView, "refresh">> {
  await requirePublicationConsent(tx, view);
  const name = await freeName(tx, view.name);
  const refreshMethod = view.refresh ?? "force";
  const pinnedSettings = await currentSettings(tx);
  const [{ id } = { id: 0 }] = await tx
    .insert(mviews)
    .values({
      relation: "-",
      createdName: name,
      query: query.text,
      refreshMethod,
      realTime: view.realTime,
      logKind: view.log,
      pinnedSettings,
    })
    .returning({ id: mviews.id });
  await tx.insert(mviewStates).values({ viewId: id });

  const target = targetOf(id, pinnedSettings);
  const names = await createDefinition(tx, target, query);
  const source = await createSource(tx, target);
  const result = bareResult(target, source.types);
  const columns = names.map((column, index) => `o${index + 1} AS ${quoteIdentifier(column)}`);
  await runStatements(tx, [
    ...createTable(result),
    ...indexStatements(target.prefix, names, [
      ...(view.indexes ?? []).map((columns) => ({ columns, isUnique: false })),
      ...(view.uniqueIndexes ?? []).map((columns) => ({ columns, isUnique: true })),
    ]),
    `CREATE VIEW ${name} AS SELECT ${columns.join(", ")}
     FROM (SELECT * FROM ${result.table}) stored WHERE tidemark.not_populated(${quoteLiteral(name)})`,
  ]);

  const explanation = await installPlan(tx, target, source, refreshMethod);
  const usualLag = explanation.fast ? DEFAULT_TARGET_LAG : null;
  await tx
    .update(mviews)
    .set({
      relation: name,
      orderBy: source.orderBy,
      targetLag: usualLag,
    })
    .where(eq(mviews.id, id));
  await saveSchedule(tx, id, view);
  await writeAudit(tx, "create", name, query.text);
  return { id, name, explanation };
}

/** Sets a view up in one short transaction, and fills it in another that blocks no writer. */
export async function createView(db: Database, view: NewView): Promise<CreatedView> {
  const query = await readQuery(view.query);
  await requireSchedule(db, view);
  const created = await setupTransaction(db, (tx) => register(tx, view, query));
  if (view.withData === false) return { ...created, refresh: null };
  try {
    return { ...created, refresh: await refreshView(db, created.name) };
  } catch (error) {
    await dropViewById(db, created.id);
    throw error;
  }
}
