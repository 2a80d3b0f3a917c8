import { sql } from "drizzle-orm";
import { type Executor, queryRow, queryRows } from "../../database/connect";
import { listCapAlerts } from "./cap-alerts";
import { counted } from "./format";
import { readSamplerStatus } from "./health";
import { type LogRow, logColumns } from "./logs";
import {
  capVerdict,
  logVerdict,
  roundVerdict,
  SEVERITIES,
  type Verdict,
  viewVerdict,
} from "./verdict-sentences";
import { trouble, viewsById } from "./views";

export interface Verdicts {
  views: number;
  /** Worst first. */
  verdicts: Verdict[];
}

interface ViewTally {
  views: number;
  troubled: number;
  onTarget: number;
  unknown: number;
  worstIds: number[];
}

const VIEWS_NAMED = 5;
/** The largest logs are judged; of those with nothing wrong, only the first few are mentioned. */
const LOGS_JUDGED = 10;
const CALM_LOGS_NAMED = 2;
const CAP_ALERTS_NAMED = 5;

function tallyViews(db: Executor): Promise<ViewTally> {
  return queryRow<ViewTally>(
    db,
    sql`SELECT count(*) AS views, count(*) FILTER (WHERE trouble > 0) AS troubled,
               count(*) FILTER (WHERE trouble = 0 AND target_lag IS NOT NULL) AS "onTarget",
               count(*) FILTER (WHERE trouble = 0 AND target_lag IS NULL AND state = 'unknown') AS unknown,
               to_json(coalesce((array_agg(id ORDER BY trouble DESC, lag DESC NULLS LAST, id)
                                 FILTER (WHERE trouble > 0))[:${VIEWS_NAMED}::integer], '{}')) AS "worstIds"
        FROM (SELECT v.id, v.state, v.lag, v.target_lag, ${trouble} AS trouble FROM tidemark.views v OFFSET 0) AS judged`,
  );
}

function tallyVerdicts({ troubled, onTarget, unknown }: ViewTally, isWatched: boolean): Verdict[] {
  const are = (count: number): string => `${counted(count, "view")} ${count === 1 ? "is" : "are"}`;
  const unnamed = troubled - VIEWS_NAMED;
  const verdicts: (Omit<Verdict, "href"> | false)[] = [
    unnamed > 0 && {
      key: "more",
      severity: "warn",
      headline: `Another ${are(unnamed)} in need of attention.`,
    },
    unknown > 0 && {
      key: "unknown",
      severity: "neutral",
      headline: `${are(unknown)} of unknown freshness.`,
      detail: "A view that reads no log cannot tell whether its tables have changed.",
    },
    onTarget > 0 && {
      key: "on target",
      severity: isWatched ? "good" : "neutral",
      headline: `${are(onTarget)} within ${onTarget === 1 ? "its" : "their"} target lag.`,
    },
  ];
  return verdicts
    .filter((verdict) => verdict !== false)
    .map((verdict) => ({ ...verdict, href: "/views?order=worst" }));
}

async function judgeLogs(db: Executor): Promise<Verdict[]> {
  const logs = await queryRows<LogRow & { sizeTarget: number }>(
    db,
    sql`SELECT ${logColumns}, (tidemark.policy_of(l.id)).size_target AS "sizeTarget" FROM tidemark.logs l
        WHERE l.id = ANY (ARRAY(SELECT id FROM tidemark.logs ORDER BY bytes DESC, id LIMIT ${LOGS_JUDGED}::integer))
        ORDER BY l.bytes DESC, l.id`,
  );
  const holders = await viewsById(
    db,
    logs.flatMap(({ holder }) => holder?.id ?? []),
  );
  return logs
    .map((log) =>
      logVerdict(
        log,
        holders.find(({ id }) => id === log.holder?.id),
        log.sizeTarget,
      ),
    )
    .filter(({ severity }, rank) => severity !== "neutral" || rank < CALM_LOGS_NAMED);
}

async function judgeCaps(db: Executor): Promise<Verdict[]> {
  const alerts = (await listCapAlerts(db)).map(capVerdict);
  const unnamed = alerts.splice(CAP_ALERTS_NAMED);
  if (!unnamed[0]) return alerts;
  const headline = `Another ${counted(unnamed.length, "log")} ${unnamed.length === 1 ? "is" : "are"} near or over a cap.`;
  return [...alerts, { key: "more caps", severity: unnamed[0].severity, headline, href: "/logs" }];
}

async function judgeRounds(db: Executor): Promise<Verdict[]> {
  const rounds = await queryRows<Parameters<typeof roundVerdict>[0]>(
    db,
    sql`SELECT r.task, r.status, r.error_code AS "errorCode", r.error_message AS "errorMessage"
        FROM tidemark.tasks t, LATERAL (SELECT * FROM tidemark.rounds WHERE task = t.task ORDER BY round DESC LIMIT 1) r
        WHERE r.status = 'fail' OR r.error_code IS NOT NULL ORDER BY r.task`,
  );
  return rounds.map(roundVerdict);
}

export async function readVerdicts(db: Executor): Promise<Verdicts> {
  const tally = await tallyViews(db);
  const caps = await judgeCaps(db);
  const verdicts = [
    ...caps,
    ...(await viewsById(db, tally.worstIds)).map(viewVerdict),
    // A log has one verdict, and its cap comes first.
    ...(await judgeLogs(db)).filter((log) => !caps.some(({ key }) => key === log.key)),
    ...(await judgeRounds(db)),
    ...tallyVerdicts(tally, !(await readSamplerStatus(db)).isStopped),
  ];
  const rank = ({ severity }: Verdict): number => SEVERITIES.indexOf(severity);
  return { views: tally.views, verdicts: verdicts.sort((a, b) => rank(a) - rank(b)) };
}
