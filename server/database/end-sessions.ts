import { sql } from "drizzle-orm";
import { connect, disconnect } from "./connect";

/**
 * PostgreSQL does not notice that a client has left until the statement ends, so abandoned work would go
 * on and keep its locks. Sessions that may be abandoned get a name of their own, by which this ends them.
 */
export async function endSessions(url: string | undefined, applicationName: string): Promise<void> {
  const db = connect(url);
  await db
    .execute(
      sql`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ${applicationName}`,
    )
    .catch(() => {});
  await disconnect(db);
}
