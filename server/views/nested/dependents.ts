import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { parseName } from "../find";

/** The names of the views that depend on a table or view, upstream first. */
export async function findDependents(db: Executor, table: string): Promise<string[]> {
  const { spelled } = await parseName(db, table);
  const views = await queryRows<{ name: string }>(
    db,
    sql`SELECT tidemark.view_name(id) AS name
        FROM unnest(tidemark.upstream_first(tidemark.dependents(${spelled}::text::regclass), false)) AS id`,
  );
  if (views.length > 0) return views.map(({ name }) => name);
  throw new TidemarkError(
    "no_dependents",
    `No Tidemark view reads ${spelled}.`,
    "`tidemark status` lists the views.",
  );
}
