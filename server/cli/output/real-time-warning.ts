import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";

/** Lines for a command's output: none unless the view is real-time and has no fast plan. */
export async function realTimeWarningLines(db: Executor, viewId: number): Promise<string[]> {
  const views = await queryRows<{ name: string }>(
    db,
    sql`SELECT name FROM tidemark.views WHERE id = ${viewId} AND real_time AND complete_only_reason IS NOT NULL`,
  );
  return views.flatMap(({ name }) => [
    "",
    `Warning: ${name} is real-time and has no fast plan, so every read runs its whole query.`,
  ]);
}
