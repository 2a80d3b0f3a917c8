import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../database/connect";
import { TidemarkError } from "../errors";
import { parseName } from "../views/find";

/** A table's name as spelled in SQL, or a log's id. */
export type LogName = string | number;

export interface FoundLog {
  id: number;
  table: string;
}

async function logIdOf(db: Executor, table: string): Promise<number> {
  const { qualified, spelled } = await parseName(db, table);
  // A log whose table is gone is listed under the name that the table had.
  const { id } = await queryRow<{ id: number | null }>(
    db,
    sql`SELECT coalesce(
          tidemark.find_log(to_regclass(${spelled}::text)),
          (SELECT min(id) FROM tidemark.mlogs
           WHERE tidemark.log_name(id) = ${qualified}::text)) AS id`,
  );
  if (id !== null) return id;
  const required = sql`SELECT tidemark.require_log(${spelled}::text::regclass) AS id`;
  return (await queryRow<{ id: number }>(db, required)).id;
}

export async function findLog(db: Executor, name: LogName): Promise<FoundLog> {
  const id = typeof name === "number" ? name : await logIdOf(db, name);
  const [log] = await queryRows<FoundLog>(
    db,
    sql`SELECT id, table_name AS table FROM tidemark.logs WHERE id = ${id}::bigint`,
  );
  if (log) return log;
  throw new TidemarkError("unknown_log", `There is no log ${id}.`, "tidemark.logs lists the logs.");
}
