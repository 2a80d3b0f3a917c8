import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { counted } from "./format";
import { type Ranking, WORST_FIRST } from "./rankings";
import { needsAttention, rankOf, STANDINGS, type Standing } from "./standing";
import type { Verdict } from "./verdict-sentences";
import { viewVerdict } from "./view-verdict";
import { viewsById } from "./views";

const VIEWS_NAMED = 5;

type Tally = { standing: number | null; views: number; worstIds: number[] | null }[];

const are = (count: number): string => `${counted(count, "view")} ${count === 1 ? "is" : "are"}`;

function summarise(
  tally: Tally,
  { total, isSampled }: Ranking,
  named: number,
  isWatched: boolean,
): Verdict[] {
  const count = (wanted: (standing: Standing) => boolean): number =>
    tally.reduce((sum, { standing, views }) => {
      const name = STANDINGS[standing ?? -1];
      return name && wanted(name) ? sum + views : sum;
    }, 0);
  const lines: [number, (count: number) => Omit<Verdict, "href"> & { href?: string }][] = [
    [
      count(needsAttention) - named,
      (n) => ({
        key: "more",
        severity: "warn",
        headline: `Another ${are(n)} in need of attention.`,
        href: "/views?show=attention&order=worst",
      }),
    ],
    [
      count((standing) => standing === "paused"),
      (n) => ({
        key: "paused",
        severity: "neutral",
        headline: `${are(n)} paused.`,
        href: "/views?show=paused",
      }),
    ],
    [
      count((standing) => standing === "unknown"),
      (n) => ({
        key: "unknown",
        severity: "neutral",
        headline: `${are(n)} of unknown freshness.`,
        detail: "A view that reads no log cannot tell whether its tables have changed.",
      }),
    ],
    [
      total - count(() => true),
      (n) => ({
        key: "unmeasured",
        severity: isWatched ? "neutral" : "warn",
        headline: `${are(n)} yet to be measured.`,
        detail: "With this many views, the counts are those of the last sample.",
      }),
    ],
    [
      count((standing) => standing === "on target"),
      (n) => ({
        key: "on target",
        severity: isWatched ? "good" : "neutral",
        headline: `${are(n)} within ${n === 1 ? "its" : "their"} target lag.`,
        detail: isSampled ? "As of the last sample." : undefined,
      }),
    ],
  ];
  return lines.flatMap(([n, say]) => (n > 0 ? [{ href: "/views?order=worst", ...say(n) }] : []));
}

/** Names the worst few, as they are now, and counts the rest. Nothing is good unless it `isWatched`. */
export async function judgeViews(
  db: Executor,
  ranking: Ranking,
  isWatched: boolean,
): Promise<Record<"worst" | "counts", Verdict[]>> {
  const tally: Tally = await queryRows(
    db,
    sql`SELECT standing, count(*) AS views,
               to_json((array_agg(id ORDER BY ${WORST_FIRST})
                        FILTER (WHERE standing >= ${rankOf("needs complete refresh")}))[:${VIEWS_NAMED}::integer]) AS "worstIds"
        FROM ${ranking.rows} AS ranked GROUP BY standing ORDER BY standing DESC`,
  );
  const ids = tally.flatMap(({ worstIds }) => worstIds ?? []).slice(0, VIEWS_NAMED);
  const worst = (await viewsById(db, ids)).filter(({ standing }) => needsAttention(standing));
  return { worst: worst.map(viewVerdict), counts: summarise(tally, ranking, ids.length, isWatched) };
}
