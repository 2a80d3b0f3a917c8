import { type SQL, sql } from "drizzle-orm";

/** What users call a view: one that lies beneath an adopted view, or is being built to replace one, goes by that one's name. */
export const knownName = (viewId: SQL): SQL => sql`(
  SELECT tidemark.view_name(coalesce(adopted.id, own.replaces_id, own.id))
  FROM tidemark.mviews own LEFT JOIN tidemark.mviews adopted ON adopted.source_id = own.id WHERE own.id = ${viewId})`;
