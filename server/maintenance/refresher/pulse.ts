import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";

export interface Pulse {
  /** Stays the same for as long as no writing transaction ends, anywhere in the cluster. */
  snapshot: string;
  /** Sessions at work in any database, other than Tidemark's and PostgreSQL's own. */
  activeSessions: number;
}

/** PostgreSQL hides the state of other roles' sessions, but not that they hold a snapshot, as a running statement does. */
export function readPulse(db: Executor): Promise<Pulse> {
  return queryRow(
    db,
    sql`SELECT pg_current_snapshot()::text AS snapshot, count(*) AS "activeSessions"
        FROM pg_stat_get_activity(NULL)
        WHERE pid <> pg_backend_pid() AND datid IS NOT NULL AND usesysid IS NOT NULL AND application_name !~ '^tidemark( |$)'
          AND backend_type IS DISTINCT FROM 'walsender' AND coalesce(state = 'active', backend_xmin IS NOT NULL)`,
  );
}
