import { type SQL, sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { describeError, TidemarkError } from "../../errors";

const CEILING = /^(\d{1,18}:\d{1,18}:[\d,]*)\/(\d{1,18})\/(\d{1,18})\/(\d{1,11}\.\d{6})$/;

/** SQL for the text of a position, to be shown to a DBA's client and read back by `readCeiling`. */
export function ceilingText(position: SQL): SQL {
  return sql`format('%s/%s/%s/%s', (${position}).snapshot, (${position}).xid, (${position}).seq,
                    extract(epoch FROM (${position}).taken_at)::numeric(17, 6))`;
}

/** SQL for the position in a ceiling. The text is not trusted: a purge only ever lowers its watermark by it. */
export async function readCeiling(db: Executor, ceiling: string): Promise<SQL> {
  const invalid = new TidemarkError(
    "invalid_ceiling",
    "The purge's ceiling is not one that an analysis gave.",
    "Analyse the log again and confirm the new figures.",
  );
  const [, snapshot, xid, seq, seconds] = CEILING.exec(ceiling) ?? [];
  if (!snapshot) throw invalid;
  const takenAt = sql`timestamptz 'epoch' + (${seconds}::text || ' seconds')::interval`;
  const position = sql`ROW(${snapshot}::text::pg_snapshot, ${xid}::text::xid8, ${seq}::text::bigint, ${takenAt})::tidemark.log_position`;
  await queryRow(db, sql`SELECT ${position}::text`).catch((error: unknown) => {
    throw describeError(error).code.startsWith("22") ? invalid : error;
  });
  return position;
}
