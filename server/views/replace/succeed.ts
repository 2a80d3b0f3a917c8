import { eq, sql } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { mviews } from "../../catalog/schema/views";
import { setupTransaction } from "../../catalog/setup-transaction";
import type { UserQuery } from "../../compiler/syntax/read-query";
import { type Database, type Executor, queryRow } from "../../database/connect";
import { rolledBack } from "../../database/rolled-back";
import { TidemarkError } from "../../errors";
import { build, sweepBuilds } from "../build/build";
import { type OnProgress, reportingFill } from "../build/progress";
import { allowedName, type CreatedView, type NewView, register } from "../create";
import { currentSettings } from "../definition";
import { type FoundView, whyNotIntact } from "../find";
import { fillView } from "../refresh";
import { saveSchedule } from "../schedule/schedule";
import { carryIndexes } from "./carry-indexes";
import { outwaitSnapshots } from "./older-snapshots";
import { isBehind, moveHistory, type Swapped, swap, trimLogs } from "./swap";
import { keepsColumns, type Succession, takeName } from "./take-name";

export interface ReplacedView extends CreatedView {
  /** What could not be kept, and what follows for other views. */
  notes: string[];
}

/** A successor keeps whatever `changes` leaves out. Without a query, it has the saved one. */
export interface Successor {
  changes: Omit<NewView, "name" | "query">;
  query?: UserQuery;
}

interface Fittings {
  columns: { name: string; in_query: string }[];
}

const RESTORED =
  "It had been dropped. Its grants and comments are those last seen, by a refresh or a maintenance round.";
const UNTRIMMED =
  "A table was too busy to stop logging what only the old query read. `tidemark doctor --fix` does that.";

async function requireNameFree(tx: Executor, { id, name }: FoundView): Promise<void> {
  await allowedName(tx, name);
  const { isTaken } = await queryRow<{ isTaken: boolean }>(
    tx,
    sql`SELECT tidemark.name_is_taken(${name}::text) AS "isTaken"`,
  );
  if (!isTaken) return;
  throw new TidemarkError(
    "name_taken",
    `${name} cannot be made again while another object has its name: ${await whyNotIntact(tx, id)}.`,
    "Drop or rename that object, and run the command again.",
  );
}

async function stage(tx: Executor, { id, name }: FoundView, { changes, query }: Successor) {
  const [old] = await tx.select().from(mviews).where(eq(mviews.id, id));
  if (old?.kind !== "maintained") {
    throw new TidemarkError(
      "wrong_kind",
      `${name} is a materialized view of PostgreSQL's, whose query Tidemark does not change.`,
      "Eject it if it was adopted, and make it again with CREATE MATERIALIZED VIEW.",
    );
  }
  const [adopted] = await tx.select({ name: mviews.createdName }).from(mviews).where(eq(mviews.sourceId, id));
  if (adopted && query) {
    throw new TidemarkError(
      "wrong_kind",
      `${name} holds the query of the adopted view ${adopted.name}, which Tidemark does not change.`,
      "Eject that view, and make it again with CREATE MATERIALIZED VIEW.",
    );
  }
  const { fittings, exists } = await queryRow<{ fittings: Fittings | null; exists: boolean }>(
    tx,
    sql`SELECT tidemark.save_fittings(${id}::int) AS fittings, tidemark.view_relation(${id}::int) IS NOT NULL AS exists`,
  );
  if (!exists) await requireNameFree(tx, { id, name });
  const oldColumns = fittings?.columns ?? [];
  const { search_path = "" } = query ? await currentSettings(tx) : old.pinnedSettings;
  const view: NewView = {
    ...changes,
    name,
    query: old.query,
    refresh: changes.refresh ?? old.refreshMethod,
    realTime: changes.realTime ?? old.realTime,
    log: changes.log ?? old.logKind ?? undefined,
  };
  const staged = await register(tx, view, query ?? { text: old.query, columnNames: old.columnNames }, {
    id,
    pinnedSettings: { ...old.pinnedSettings, search_path },
    renames: new Map(query ? [] : oldColumns.map((column) => [column.in_query, column.name])),
  });
  const { columns, readsItself } = await queryRow<{ columns: string[]; readsItself: boolean }>(
    tx,
    sql`SELECT json_agg(attname ORDER BY attnum) AS columns, ${staged.id} = ANY (tidemark.dependents(tidemark.view_relation(${id}::int))) AS "readsItself"
        FROM pg_attribute WHERE attrelid = ${staged.name}::text::regclass AND attnum > 0`,
  );
  if (readsItself) {
    throw new TidemarkError(
      "invalid_query",
      `The new query of ${name} reads ${name}.`,
      "Read its tables instead.",
    );
  }
  return { ...staged, wasDropped: !exists, columns, oldColumns: oldColumns.map((column) => column.name) };
}

/** Builds a view's successor alongside it, while it is read and refreshed as usual, and swaps the two briefly. */
export async function succeed(
  db: Database,
  old: FoundView,
  successor: Successor,
  onProgress?: OnProgress,
): Promise<ReplacedView> {
  const { name } = old;
  onProgress?.({ stage: "setting up" });
  await sweepBuilds(db, name);
  return build(
    db,
    (tx) => stage(tx, old, successor),
    async ({ id, columns, oldColumns, wasDropped, explanation, ...staged }, step) => {
      const succession: Succession = { name, oldId: old.id, newId: id, columns };
      const prepare = async (tx: Executor): Promise<string[]> => {
        // What would stop the swap is better known before the fill.
        if (!(await keepsColumns(tx, succession)))
          await rolledBack(tx, (trial) => takeName(trial, succession));
        return carryIndexes(tx, { id: old.id, columns: oldColumns }, { id, columns });
      };
      const finish = async (tx: Executor): Promise<Swapped> => {
        const swapped = await swap(tx, succession);
        await saveSchedule(tx, id, successor.changes);
        await writeAudit(tx, successor.query ? "replace" : "rebind", name, successor.query?.text);
        return swapped;
      };
      const lost = await step((tx) => setupTransaction(tx, prepare));
      const refresh = await reportingFill(
        db,
        id,
        onProgress,
        step((tx) => fillView(db, tx, { id, name: staged.name })),
      );
      await step(async (tx) => {
        await outwaitSnapshots(tx, onProgress);
        onProgress?.({ stage: "swapping" });
        // The swap catches up again, for what little is left by then.
        if (await rolledBack(tx, (look) => isBehind(look, succession)))
          await fillView(db, tx, { id, name: staged.name }, "force");
      });
      // A transaction of its own, so that it holds no table's lock between its tries.
      const { readers, logIds } = await step(async (tx) => {
        await moveHistory(tx, succession);
        return setupTransaction(tx, finish);
      });
      const notes = [
        ...(wasDropped ? [RESTORED] : []),
        ...lost,
        ...readers.map((reader) => `${reader} reads it, so its next refresh is complete.`),
        ...((await trimLogs(db, logIds)) ? [] : [UNTRIMMED]),
      ];
      return { id, name, explanation, refresh: { ...refresh, name }, notes };
    },
  );
}
