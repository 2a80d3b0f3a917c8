import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { type FoundView, findView } from "../find";

export interface ApprovedRebuild extends FoundView {
  /** Null if there is nothing to go by. */
  expectedMs: number | null;
}

export async function approveRebuild(db: Executor, name: string): Promise<ApprovedRebuild> {
  const view = await findView(db, name);
  const { expectedMs } = await queryRow<{ expectedMs: number | null }>(
    db,
    sql`SELECT tidemark.approve_rebuild(tidemark.view_relation(${view.id}::integer)) AS "expectedMs"`,
  );
  return { ...view, expectedMs };
}
