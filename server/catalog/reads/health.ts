import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { type CatalogStatus, catalogStatus } from "../status";

export interface DatabaseStatus {
  database: string;
  role: string;
  catalog: CatalogStatus["state"];
}

export interface SamplerStatus {
  isStopped: boolean;
  /** Since the sampler that is furthest behind last wrote, or had something to write. */
  silentSeconds: number | null;
}

/** Several missed samples, at the ten seconds that a server leaves between them. */
export const SILENCE_SECONDS = 45;

export async function readDatabaseStatus(db: Executor): Promise<DatabaseStatus> {
  const names = await queryRow<Omit<DatabaseStatus, "catalog">>(
    db,
    sql`SELECT current_database() AS database, current_user AS role`,
  );
  return { ...names, catalog: (await catalogStatus(db)).state };
}

export async function readSamplerStatus(db: Executor): Promise<SamplerStatus> {
  const { silentSeconds } = await queryRow<Pick<SamplerStatus, "silentSeconds">>(
    db,
    sql`SELECT extract(epoch FROM now() - least(
          (SELECT greatest(min(created_at), (SELECT max(sampled_at) FROM tidemark.view_samples WHERE sampled_at <= clock_timestamp()))
           FROM tidemark.mviews HAVING count(*) > 0),
          (SELECT greatest(min(created_at), (SELECT max(sampled_at) FROM tidemark.log_samples WHERE sampled_at <= clock_timestamp()))
           FROM tidemark.mlogs HAVING count(*) > 0))) AS "silentSeconds"`,
  );
  return { silentSeconds, isStopped: (silentSeconds ?? 0) > SILENCE_SECONDS };
}
