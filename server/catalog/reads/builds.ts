import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { type BuildProgress, readProgress } from "../../views/build/progress";

export interface Build {
  id: number;
  /** The name that it will have. */
  name: string;
  /** Its name until then, which differs for a replacement. */
  workingName: string;
  seconds: number;
  progress: BuildProgress;
}

/** The views that somebody is creating, replacing or rebinding. */
export async function listBuilds(db: Executor): Promise<Build[]> {
  const builds = await queryRows<Omit<Build, "progress">>(
    db,
    sql`SELECT v.id, tidemark.view_name(coalesce(v.replaces_id, v.id)) AS name, tidemark.view_name(v.id) AS "workingName",
               extract(epoch FROM b.age) AS seconds
        FROM tidemark.unfinished_builds() b JOIN tidemark.mviews v ON v.id = b.view_id WHERE b.pid IS NOT NULL ORDER BY v.id`,
  );
  return Promise.all(builds.map(async (build) => ({ ...build, progress: await readProgress(db, build.id) })));
}
