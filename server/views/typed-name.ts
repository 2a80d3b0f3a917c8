import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../database/connect";
import { TidemarkError } from "../errors";

export interface TypedName {
  viewId: number;
  typedName: string;
}

/** What the DBA typed must be that view's name at this moment. `undone` completes "nothing was …". */
export async function requireTypedName(
  db: Executor,
  { viewId, typedName }: TypedName,
  undone: string,
): Promise<void> {
  const { name } = await queryRow<{ name: string | null }>(
    db,
    sql`SELECT tidemark.view_name(${viewId}::integer) AS name`,
  );
  if (typedName.trim() === name) return;
  throw new TidemarkError(
    "wrong_name",
    `${JSON.stringify(typedName)} is not this view's name, so nothing was ${undone}.`,
    name === null ? "The view has been dropped or replaced." : `Its name is now ${name}.`,
  );
}
