import { sql } from "drizzle-orm";
import { namedViews, nameHas } from "../../catalog/reads/paging";
import { type Database, queryRows } from "../../database/connect";
import { TidemarkError } from "../../errors";
import type { RetentionPeriod } from "./period";

/** Some views, or every view whose name has the text in it. */
export type ViewSelection = { ids: number[] } | { search: string };

export interface SeenPeriod {
  id: number;
  /** The view's own period when the edit was previewed. */
  seen: RetentionPeriod;
}

export interface BulkPreview {
  views: SeenPeriod[];
  /** How many refresh records the next statistics round would delete. */
  records: number;
}

const CONFLICTS_NAMED = 3;

export async function previewBulkRetention(
  db: Database,
  selection: ViewSelection,
  days: RetentionPeriod,
): Promise<BulkPreview> {
  const isSelected =
    "ids" in selection ? sql`id = ANY (${`{${selection.ids}}`}::integer[])` : nameHas(sql`name`, selection);
  const views = await queryRows<SeenPeriod & { records: number }>(
    db,
    sql`SELECT id, retention_period AS seen,
               (SELECT count(*) FROM tidemark.refresh_stats
                WHERE view_id = named.id AND started_at < (SELECT tidemark.retention_cutoff(${days}::integer, now()))) AS records
        FROM ${namedViews} WHERE ${isSelected} AND tidemark.view_is_intact(id) ORDER BY id`,
  );
  return {
    views: views.map(({ id, seen }) => ({ id, seen })),
    records: views.reduce((sum, { records }) => sum + records, 0),
  };
}

/** Sets all of the periods, or none if somebody has changed one since the preview. Returns how many views it set. */
export function editBulkRetention(db: Database, views: SeenPeriod[], days: RetentionPeriod): Promise<number> {
  const previewed = sql`json_to_recordset(${JSON.stringify(views)}::text::json) AS previewed (id integer, seen integer)`;
  return db.transaction(
    async (tx) => {
      const locked = await queryRows<{ conflict: string | null }>(
        tx,
        sql`SELECT CASE WHEN v.retention_period IS DISTINCT FROM seen AND v.retention_period IS DISTINCT FROM ${days}::integer
                        THEN tidemark.view_name(v.id) END AS conflict
            FROM tidemark.mviews v JOIN ${previewed} USING (id) ORDER BY v.id FOR NO KEY UPDATE OF v`,
      );
      const conflicts = locked.flatMap(({ conflict }) => conflict ?? []);
      if (conflicts.length > 0) {
        const others =
          conflicts.length > CONFLICTS_NAMED ? ` and ${conflicts.length - CONFLICTS_NAMED} more` : "";
        throw new TidemarkError(
          "edited_meanwhile",
          `Nothing was saved: somebody has changed the period of ${conflicts.slice(0, CONFLICTS_NAMED).join(", ")}${others}.`,
          "Review the edit again to replace theirs.",
        );
      }
      const saved = await queryRows(
        tx,
        sql`SELECT tidemark.set_retention(relation, ${days}::integer)
            FROM ${previewed}, tidemark.view_relation(id) AS relation WHERE relation IS NOT NULL`,
      );
      return saved.length;
    },
    { isolationLevel: "read committed" },
  );
}
