import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";

const RECENT_MS = 600_000;

/** Learns from PostgreSQL's statistics which views are being read: those scanned more often than by their own refreshes. */
export class RecentReads {
  private readonly seen = new Map<number, { scans: number; reads: number; readAt: number }>();

  /** Those of the views that were read in the last ten minutes, as far as earlier calls can tell. */
  async among(db: Executor, ids: number[], now: number): Promise<Set<number>> {
    const counts = await queryRows<{ id: number; scans: number; own: number }>(
      db,
      sql`SELECT view_id AS id, tidemark.storage_scans(view_id, own => false) AS scans, own_scans AS own
          FROM tidemark.mview_states WHERE view_id = ANY (${`{${ids}}`}::integer[])`,
    );
    for (const { id, scans, own } of counts) {
      const before = this.seen.get(id) ?? { scans: 0, reads: 0, readAt: -Infinity };
      const reads = scans - own;
      // The statistics hear of a refresh's scans late, so the difference dips. Only a reset lowers the mark.
      const mark = scans < before.scans ? reads : Math.max(reads, before.reads);
      this.seen.set(id, { scans, reads: mark, readAt: reads > before.reads ? now : before.readAt });
    }
    return new Set(ids.filter((id) => now - (this.seen.get(id)?.readAt ?? -Infinity) < RECENT_MS));
  }
}
