import { sql } from "drizzle-orm";
import { type Executor, queryRows } from "../../database/connect";
import { readScheduler } from "../../maintenance/refresher/liveness";
import { listCapAlerts } from "./cap-alerts";
import { counted } from "./format";
import { readSamplerStatus } from "./health";
import { judgeViews } from "./judge-views";
import { type LogRow, logColumns } from "./logs";
import { largestLogIds, rankViews } from "./rankings";
import {
  captureVerdict,
  capVerdict,
  logVerdict,
  roundVerdict,
  SEVERITIES,
  schedulerVerdict,
  type Verdict,
} from "./verdict-sentences";
import { viewsById } from "./views";

export interface Verdicts {
  views: number;
  /** Worst first. */
  verdicts: Verdict[];
}

/** The largest logs are judged; of those with nothing wrong, only the first few are mentioned. */
const LOGS_JUDGED = 10;
const CALM_LOGS_NAMED = 2;
const LOGS_NAMED = 5;

async function judgeLogs(db: Executor): Promise<Verdict[]> {
  const logs = await queryRows<LogRow & { sizeTarget: number }>(
    db,
    sql`SELECT ${logColumns}, (tidemark.policy_of(l.id)).size_target AS "sizeTarget" FROM tidemark.logs l
        WHERE l.id = ANY (${`{${await largestLogIds(db, LOGS_JUDGED)}}`}::integer[])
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

/** Names the first few logs and counts the rest. `state` completes "Another 3 logs are …". */
function fewOf(verdicts: Verdict[], key: string, state: string): Verdict[] {
  const unnamed = verdicts.slice(LOGS_NAMED);
  if (!unnamed[0]) return verdicts;
  const headline = `Another ${counted(unnamed.length, "log")} ${unnamed.length === 1 ? "is" : "are"} ${state}.`;
  return [...verdicts.slice(0, LOGS_NAMED), { key, severity: unnamed[0].severity, headline, href: "/logs" }];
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

async function judgeCapture(db: Executor): Promise<Verdict[]> {
  const stopped = await queryRows<Pick<LogRow, "id" | "table">>(
    db,
    sql`SELECT id, table_name AS table FROM tidemark.logs
        WHERE id = ANY (ARRAY(SELECT log_id FROM tidemark.capture_stops WHERE phase = 'stopped')) AND capture_stopped_at IS NOT NULL
        ORDER BY id`,
  );
  return fewOf(stopped.map(captureVerdict), "more stops", "not being written");
}

export async function readVerdicts(db: Executor): Promise<Verdicts> {
  const views = await rankViews(db);
  const scheduler = views.total > 0 ? schedulerVerdict(await readScheduler(db)) : undefined;
  const isWatched = !scheduler && !(await readSamplerStatus(db)).isStopped;
  const { worst, counts } = await judgeViews(db, views, isWatched);
  const all = [
    ...(scheduler ? [scheduler] : []),
    ...(await judgeCapture(db)),
    ...fewOf((await listCapAlerts(db)).map(capVerdict), "more caps", "near or over a cap"),
    ...worst,
    ...(await judgeLogs(db)),
    ...(await judgeRounds(db)),
    ...counts,
  ];
  // A log has one verdict: the first, which is the most pressing.
  const verdicts = all.filter(({ key }, index) => all.findIndex((other) => other.key === key) === index);
  const rank = ({ severity }: Verdict): number => SEVERITIES.indexOf(severity);
  return { views: views.total, verdicts: verdicts.sort((a, b) => rank(a) - rank(b)) };
}
