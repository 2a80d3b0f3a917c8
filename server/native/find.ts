import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../database/connect";
import { TidemarkError } from "../errors";
import { parseName } from "../views/find";

export interface FoundNative {
  oid: number;
  name: string;
}

/** Needs no catalog. */
export async function lookUpNative(db: Executor, name: string): Promise<FoundNative | undefined> {
  const { spelled } = await parseName(db, name);
  const [found] = await queryRows<FoundNative>(
    db,
    sql`SELECT oid::int8 AS oid, (pg_identify_object(tableoid, oid, 0)).identity AS name
        FROM pg_class WHERE oid = to_regclass(${spelled}) AND relkind = 'm'`,
  );
  return found;
}

export async function findNative(db: Executor, name: string): Promise<FoundNative> {
  const found = await lookUpNative(db, name);
  if (found) return found;
  throw new TidemarkError(
    "unknown_view",
    `There is no native materialized view named ${(await parseName(db, name)).spelled}.`,
    "`tidemark assess` lists them.",
  );
}
