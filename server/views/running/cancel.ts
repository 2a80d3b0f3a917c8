import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { type FoundView, findView } from "../find";

export interface CancelOutcome extends FoundView {
  /** False if no refresh was under way. */
  cancelled: boolean;
}

export async function cancelRefresh(db: Executor, name: string): Promise<CancelOutcome> {
  const view = await findView(db, name);
  const { cancelled } = await queryRow<{ cancelled: boolean }>(
    db,
    sql`SELECT tidemark.cancel_refresh(tidemark.view_relation(${view.id}::integer)) > 0 AS cancelled`,
  );
  return { ...view, cancelled };
}
