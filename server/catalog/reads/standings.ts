import type { Executor } from "../../database/connect";
import { listViews } from "./views";

export async function worstViewIds(db: Executor, pageSize: number): Promise<number[]> {
  return (await listViews(db, { order: "worst", pageSize })).rows.map(({ id }) => id);
}
