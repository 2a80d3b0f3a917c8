import { sql } from "drizzle-orm";
import type { Executor } from "../../database/connect";
import { register } from "../../views/create";
import { createStaging, stagedName } from "../swap/build";
import type { Description } from "../swap/describe";
import { exactText } from "../swap/exact-text";
import { requireSameOperators } from "../swap/session";
import { readTablespace } from "../swap/traits";
import type { AdoptOptions } from "./plan";

/** What one way of adopting has built, ready to be swapped in. */
export interface Staged {
  /** The view that Tidemark will maintain, and its name after the swap. */
  viewId: number;
  name: string;
  isFilled: boolean;
  successor: Description;
  /** Follows the swap, and returns the id of the view under the adopted name. */
  finish(tx: Executor): Promise<number>;
}

/** Makes a Tidemark view of the original's query, in its staging schema. As yet it has no logs. */
export async function stageMaintained(
  tx: Executor,
  view: Description,
  options: AdoptOptions,
): Promise<number> {
  await createStaging(tx, view);
  const text = (await exactText(view.query)).trim();
  const { id } = await register(
    tx,
    { ...options, name: stagedName(view), query: text, refresh: "complete", realTime: false },
    { text, columnNames: [] },
  );
  const tablespace = await readTablespace(tx, view.sqlName);
  if (tablespace) await tx.execute(sql.raw(`ALTER TABLE tidemark.v${id}_result SET ${tablespace}`));
  await requireSameOperators(tx, view, `tidemark.v${id}_definition`);
  await tx.execute(sql`UPDATE tidemark.mviews SET query = ${view.query.trim()} WHERE id = ${id}`);
  return id;
}

export async function fillMaintained(tx: Executor, name: string): Promise<void> {
  await tx.execute(sql`SELECT tidemark.refresh(${name}::regclass)`);
}
