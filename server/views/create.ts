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
import { change, recordings } from "../database/recording";
import { TidemarkError } from "../errors";
import { analyzeSearched } from "./analyze/analyze";
import { build, sweepBuilds } from "./build/build";
import { type OnProgress, reportingFill } from "./build/progress";
import { createDefinition, currentSettings } from "./definition";
import { parseName } from "./find";
import { indexStatements } from "./indexes";
import { installPlan, type RefreshMethod, runStatements, targetOf } from "./install-plan";
import { fillView, type RefreshOutcome } from "./refresh";
import { requireSchedule, type Schedule, saveSchedule } from "./schedule/schedule";
import { DEFAULT_TARGET_LAG } from "./schedule/target-lag";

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

/** The view that a new one will take over from. Until then the new one has a name in Tidemark's schema. */
interface Predecessor {
  id: number;
  pinnedSettings: Record<string, string>;
  /** What readers call the query's columns, where that differs. */
  renames: Map<string, string>;
}

/** To follow CREATE. It has a view's columns, and refuses to be read until tidemark.publish_view(). */
export function unpopulatedView(name: string, viewId: number, names: string[]): string {
  const columns = names.map((column, index) => `o${index + 1} AS ${quoteIdentifier(column)}`);
  return `VIEW ${name} AS SELECT ${columns.join(", ")}
    FROM (SELECT * FROM tidemark.v${viewId}_result) stored WHERE tidemark.not_populated(${quoteLiteral(name)})`;
}

export async function allowedName(tx: Executor, given: string): Promise<{ name: string; schema: string }> {
  const { qualified, schema } = await parseName(tx, given);
  if (schema === null || schema === "tidemark" || schema.startsWith("pg_")) {
    throw new TidemarkError(
      "invalid_name",
      `A view cannot be created as ${qualified}.`,
      "Name one of your own schemas, as in sales.daily.",
    );
  }
  return { name: qualified, schema };
}

export async function freeName(tx: Executor, given: string): Promise<string> {
  const { name: qualified } = await allowedName(tx, given);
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

async function nextViewId(tx: Executor): Promise<number> {
  const next = sql`nextval(pg_get_serial_sequence('tidemark.mviews', 'id'))`;
  const standIn = recordings.getStore()?.lookUpFirst(sql`SELECT ARRAY[${next}::text]`);
  return standIn ?? (await queryRow<{ id: number }>(tx, sql`SELECT ${next} AS id`)).id;
}

export async function register(
  tx: Executor,
  view: NewView,
  query: UserQuery,
  predecessor?: Predecessor,
): Promise<Omit<CreatedView, "refresh">> {
  await requirePublicationConsent(tx, view);
  const createdName = predecessor ? view.name : await freeName(tx, view.name);
  const refreshMethod = view.refresh ?? "force";
  const pinnedSettings = predecessor?.pinnedSettings ?? (await currentSettings(tx));
  const id = await nextViewId(tx);
  await change(
    tx,
    tx.insert(mviews).overridingSystemValue().values({
      id,
      relation: "-",
      createdName,
      replacesId: predecessor?.id,
      query: query.text,
      columnNames: query.columnNames,
      refreshMethod,
      realTime: view.realTime,
      logKind: view.log,
      pinnedSettings,
    }),
  );
  await change(tx, tx.insert(mviewStates).values({ viewId: id }));

  const name = predecessor ? `tidemark.replacement_${id}` : createdName;
  const target = targetOf(id, pinnedSettings);
  const names = (await createDefinition(tx, target, query)).map(
    (column) => predecessor?.renames.get(column) ?? column,
  );
  const source = await createSource(tx, target);
  const result = bareResult(target, source.types);
  await runStatements(tx, [
    ...createTable(result),
    ...indexStatements(target.prefix, names, [
      ...(view.indexes ?? []).map((columns) => ({ columns, isUnique: false })),
      ...(view.uniqueIndexes ?? []).map((columns) => ({ columns, isUnique: true })),
    ]),
    `CREATE ${unpopulatedView(name, id, names)}`,
    ...(predecessor ? [`SELECT tidemark.make_private('replacement_${id}')`] : []),
  ]);

  const explanation = await installPlan(tx, target, source, refreshMethod);
  const usualLag = explanation.fast && !predecessor ? DEFAULT_TARGET_LAG : null;
  await change(
    tx,
    tx
      .update(mviews)
      .set({
        relation: name,
        createdName: name,
        inputNames: sql`tidemark.named_inputs(${id}::int)`,
        orderBy: source.orderBy,
        targetLag: usualLag,
      })
      .where(eq(mviews.id, id)),
  );
  if (predecessor) return { id, name, explanation };
  // This late, a log that both read is kept, and writers do not wait for the compiler.
  await change(tx, sql`SELECT tidemark.remove_namesakes(${id}::int), tidemark.save_fittings(${id}::int)`);
  await saveSchedule(tx, id, view);
  await writeAudit(tx, "create", name, query.text);
  return { id, name, explanation };
}

/** Sets a view up in one short transaction, and fills it in another that blocks no writer. */
export async function createView(db: Database, view: NewView, onProgress?: OnProgress): Promise<CreatedView> {
  const query = await readQuery(view.query);
  await requireSchedule(db, view);
  onProgress?.({ stage: "setting up" });
  await sweepBuilds(db, (await parseName(db, view.name)).qualified);
  const setUp = (tx: Executor): ReturnType<typeof register> => register(tx, view, query);
  if (view.withData === false) {
    const created = await setupTransaction(db, setUp);
    await analyzeSearched(db, created.id, (work) => db.transaction(work));
    return { ...created, refresh: null };
  }
  return build(db, setUp, async (created, step) => {
    await analyzeSearched(db, created.id, step);
    const filling = step(async (tx) => {
      const refresh = await fillView(db, tx, created);
      await tx.update(mviews).set({ isUnfinished: false }).where(eq(mviews.id, created.id));
      return refresh;
    });
    return { ...created, refresh: await reportingFill(db, created.id, onProgress, filling) };
  });
}
