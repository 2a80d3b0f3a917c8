import { sql } from "drizzle-orm";
import { scan } from "libpg-query";
import type { Executor } from "../database/connect";
import { refusalOf } from "../database/refusal";
import { rolledBack } from "../database/rolled-back";
import type { SavedTraits } from "./adopt/replace";
import { columnList, type Description } from "./swap/describe";
import { spliced } from "./swap/exact-text";
import type { Traits } from "./swap/traits";

export interface Tuning extends Pick<Traits, "columnSettings" | "statistics"> {
  /** What no longer fits the view, each with the reason. */
  notKept: string[];
}

/** The name of some saved statistics, and their statements for another relation. */
async function readStatistics(statements: string): Promise<{ name: string; on(relation: string): string }> {
  const { tokens } = await scan(statements);
  const words = tokens.map(({ text }) => text);
  const length = words.includes(";") ? words.indexOf(";") : words.length;
  const start = tokens[words.lastIndexOf("FROM", length - 1) + 1]?.start ?? 0;
  const end = tokens[length - 1]?.end ?? 0;
  return { name: words.slice(2, 5).join(""), on: (text) => spliced(statements, [{ start, end, text }]) };
}

/**
 * The column settings and extended statistics saved at adoption, matched to the view's present columns by name.
 * Each is tried on an empty table, since a column may also have changed its type.
 */
export async function keptTuning(
  tx: Executor,
  viewId: number,
  view: Description,
  saved: SavedTraits | null,
): Promise<Tuning> {
  const kept: Tuning = { columnSettings: view.columns.map(() => []), statistics: [], notKept: [] };
  if (!saved || saved.statistics.length + saved.columnSettings.flat().length === 0) return kept;
  const table = `tidemark.v${viewId}_trial`;
  const stored = view.columns.map((_, place) => `o${place + 1}`);
  return rolledBack(tx, async (trial) => {
    await trial.execute(
      sql.raw(
        `CREATE TABLE ${table} ${columnList(view)} AS SELECT ${stored} FROM tidemark.v${viewId}_result WITH NO DATA`,
      ),
    );
    for (const [oldPlace, column] of saved.names.slice(1).entries()) {
      const settings = kept.columnSettings[view.columns.findIndex(({ name }) => name === column)];
      for (const setting of saved.columnSettings[oldPlace] ?? []) {
        const refusal = settings
          ? await refusalOf(trial, `ALTER TABLE ${table} ALTER COLUMN ${column} ${setting}`)
          : "there is no such column now";
        if (refusal === null) settings?.push(setting);
        else kept.notKept.push(`${setting} on column ${column}: ${refusal}`);
      }
    }
    for (const statements of saved.statistics) {
      const { name, on } = await readStatistics(statements);
      const refusal = await refusalOf(trial, on(table));
      if (refusal === null) kept.statistics.push(on(view.sqlName));
      else kept.notKept.push(`statistics ${name}: ${refusal}`);
    }
    return kept;
  });
}
