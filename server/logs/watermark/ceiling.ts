import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";

const CEILING = /^(\d{1,18}:\d{1,18}:[\d,]*)\/(\d{1,18})\/(\d{1,18})$/;

/** SQL for the text of a position, to be shown to a DBA's client and read back by `readCeiling`. */
export function ceilingText(position: SQL): SQL {
  return sql`format('%s/%s/%s', (${position}).snapshot, (${position}).xid, (${position}).seq)`;
}

/** SQL for the position in a ceiling. The text is not trusted: a purge only ever lowers its watermark by it. */
export async function readCeiling(db: Executor, ceiling: string): Promise<SQL> {
  const invalid = new TidemarkError(
    "invalid_ceiling",
    "The purge's ceiling is not one that an analysis gave.",
    "Analyse the log again and confirm the new figures.",
  );
  const [, snapshot, xid, seq] = CEILING.exec(ceiling) ?? [];
  if (!snapshot) throw invalid;
  const position = sql`ROW(${snapshot}::text::pg_snapshot, ${xid}::text::xid8, ${seq}::text::bigint, NULL)::tidemark.log_position`;
  await queryRow(db, sql`SELECT ${position}::text`).catch((error: unknown) => {
    throw describeError(error).code === "22P02" ? invalid : error;
  });
  return position;
}
