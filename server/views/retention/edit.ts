import { sql } from "drizzle-orm";
import { type Database, queryRow } from "../../database/connect";
import { type RetentionPeriod, setDefaultRetention, setRetention } from "./period";

export interface RetentionEdit {
  /** Without a view, the period is the system default. */
  view?: string;
  /** The period that its author was looking at. */
  seen: RetentionPeriod;
  days: RetentionPeriod;
}

export type EditOutcome = { isSaved: true } | { isSaved: false; current: RetentionPeriod };

/** Saves an edit, unless somebody else has set another period since its author looked. */
export function editRetention(db: Database, { view, seen, days }: RetentionEdit): Promise<EditOutcome> {
  const stored =
    view === undefined
      ? sql`SELECT default_retention_period AS current FROM tidemark.settings`
      : sql`SELECT retention_period AS current FROM tidemark.mviews
            WHERE id = (SELECT tidemark.view_id(${view}::text::regclass))`;
  return db.transaction(
    async (tx) => {
      const { current } = await queryRow<{ current: RetentionPeriod }>(tx, sql`${stored} FOR NO KEY UPDATE`);
      if (current !== seen && current !== days) return { isSaved: false, current };
      await (view === undefined ? setDefaultRetention(tx, days) : setRetention(tx, view, days));
      return { isSaved: true };
    },
    { isolationLevel: "read committed" },
  );
}
