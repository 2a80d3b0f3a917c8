import { eq, sql } from "drizzle-orm";
import { writeAudit } from "../../audit/write";
import { settings } from "../../catalog/schema/settings";
import { mviews, STATS_LEVELS } from "../../catalog/schema/views";
import { type Executor, queryRow } from "../../database/connect";
import { TidemarkError } from "../../errors";
import { findView } from "../find";

export type StatsLevel = (typeof STATS_LEVELS)[number];

/** Reads a level in any case, or "default" as null. */
export function parseStatsLevel(text: string): StatsLevel | null {
  const typed = text.trim().toLowerCase();
  const level = STATS_LEVELS.find((known) => known === typed);
  if (level || typed === "default") return level ?? null;
  throw new TidemarkError(
    "invalid_stats_level",
    `${JSON.stringify(text)} is not a collection level.`,
    "Give none, typical, advanced or default.",
  );
}

/** A view's level, or without one the system's. */
export async function readStatsLevel(db: Executor, viewId?: number): Promise<StatsLevel> {
  const query = sql`SELECT coalesce(tidemark.stats_level(${viewId ?? null}::integer), default_stats_level) AS level FROM tidemark.settings`;
  return (await queryRow<{ level: StatsLevel }>(db, query)).level;
}

/** Null inherits the system's level. */
export async function setStatsLevel(db: Executor, name: string, level: StatsLevel | null): Promise<void> {
  const view = await findView(db, name);
  await db.transaction(async (tx) => {
    await tx.update(mviews).set({ statsLevel: level }).where(eq(mviews.id, view.id));
    await writeAudit(tx, "statistics level", view.name, `stats_level = ${level ?? "default"}`);
  });
}

/** Sets the level of every view that has none of its own. */
export async function setDefaultStatsLevel(db: Executor, level: StatsLevel | null): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.update(settings).set({ defaultStatsLevel: level ?? sql`DEFAULT` });
    await writeAudit(tx, "statistics level", null, `default_stats_level = ${level ?? "default"}`);
  });
}

/** Sets a view's level as it was typed, or without a view the system's. */
export function changeStatsLevel(db: Executor, name: string | undefined, typed: string): Promise<void> {
  const level = parseStatsLevel(typed);
  return name === undefined ? setDefaultStatsLevel(db, level) : setStatsLevel(db, name, level);
}
