import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { parseName } from "../../views/find";

async function switchCapture(db: Executor, action: "stop" | "resume", table?: string): Promise<string[]> {
  const spelled = table === undefined ? null : (await parseName(db, table)).spelled;
  const { tables } = await queryRow<{ tables: string[] }>(
    db,
    sql`SELECT to_json(tidemark.${sql.raw(action)}_capture(${spelled}::text::regclass)) AS tables`,
  );
  return tables;
}

/** For one table or, without one, for all. Returns the tables whose writes were being logged. */
export function stopCapture(db: Executor, table?: string): Promise<string[]> {
  return switchCapture(db, "stop", table);
}

export async function resumeCapture(db: Executor, table?: string): Promise<string[]> {
  const tables = await switchCapture(db, "resume", table);
  await db.execute(
    sql`SELECT tidemark.settle_resume(log_id) FROM tidemark.capture_stops WHERE phase = 'resumed'`,
  );
  return tables;
}
