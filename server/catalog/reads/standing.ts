import { type SQL, sql } from "drizzle-orm";
import { failedRefreshes } from "../../monitoring/queries";

/** How a view is doing, from best to worst. Samples store the index. */
export const STANDINGS = [
  "calm",
  "on target",
  "unknown",
  "paused",
  "needs complete refresh",
  "late",
  "waiting",
  "broken",
] as const;

export type Standing = (typeof STANDINGS)[number];

export const rankOf = (standing: Standing): SQL => sql.raw(String(STANDINGS.indexOf(standing)));

export const needsAttention = (standing: Standing): boolean =>
  STANDINGS.indexOf(standing) >= STANDINGS.indexOf("needs complete refresh");

/** Of view `v`. */
export const latestFailure = sql`(SELECT failed.message FROM ${failedRefreshes} WHERE failed.id = v.id)`;

export const differsSince = sql`(SELECT differs_since FROM tidemark.verify_schedules WHERE view_id = v.id)`;

/** Of row `v` of tidemark.views, as an index into STANDINGS. */
export const standingRank = sql`
  CASE WHEN v.state = 'unusable' OR ${latestFailure} IS NOT NULL OR ${differsSince} IS NOT NULL THEN ${rankOf("broken")}
       WHEN v.rebuild = 'waiting' AND NOT v.is_refreshing THEN ${rankOf("waiting")}
       WHEN v.lag > v.target_lag OR v.next_run_at < now() - interval '5 minutes' AND v.state NOT IN ('fresh', 'refreshing')
         THEN ${rankOf("late")}
       WHEN v.state = 'needs complete refresh' THEN ${rankOf("needs complete refresh")}
       WHEN v.paused THEN ${rankOf("paused")}
       WHEN v.lag <= v.target_lag THEN ${rankOf("on target")}
       WHEN v.state = 'unknown' THEN ${rankOf("unknown")}
       ELSE ${rankOf("calm")} END`;
