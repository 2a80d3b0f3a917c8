import { sql } from "drizzle-orm";
import { type Executor, queryRow } from "../../database/connect";
import { readStatsLevel, type StatsLevel } from "../../views/statistics/level";
import { STATS_LEVELS } from "../schema/views";

export interface StatsLevelSetting {
  level: StatsLevel;
  /** The system's level, for a view that overrides it; otherwise null. */
  overrides: StatsLevel | null;
  choices: readonly StatsLevel[];
}

/** A view's collection level, or without one the system's. */
export async function readStatsLevelSetting(db: Executor, viewId?: number): Promise<StatsLevelSetting> {
  const { overrides } = await queryRow<Pick<StatsLevelSetting, "overrides">>(
    db,
    sql`SELECT (SELECT s.default_stats_level FROM tidemark.settings s, tidemark.mviews v
                WHERE v.id = ${viewId ?? null}::integer AND v.stats_level IS NOT NULL) AS overrides`,
  );
  return { level: await readStatsLevel(db, viewId), overrides, choices: STATS_LEVELS };
}
