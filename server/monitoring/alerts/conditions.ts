import { type SQL, sql } from "drizzle-orm";
import { formatSeconds } from "../../catalog/reads/format";
import { sentence } from "../../catalog/reads/verdict-sentences";
import { type Executor, queryRows } from "../../database/connect";
import { failedRefreshes, lastRounds } from "../queries";
import type { AlertKind } from "./kinds";
import type { Condition } from "./reconcile";

/** Every condition of some kinds. */
export interface Reading {
  kinds: AlertKind[];
  conditions: Condition[];
  viewStates?: Record<string, number>;
}

type Source = (tx: Executor) => Promise<Reading>;

interface ViewHealth {
  subject: string;
  state: string;
  reason: string | null;
  lag: number | null;
  /** Null if there is none, or the view was paused on purpose. */
  target: number | null;
}

function viewConditions({ subject, state, reason, lag, target }: ViewHealth): Condition[] {
  if (state === "unusable")
    return [{ kind: "view_unusable", subject, message: sentence(`It is unusable: ${reason}`) }];
  if (lag === null || target === null || lag <= target) return [];
  const cause = state === "needs complete refresh" ? sentence(` It needs a complete refresh: ${reason}`) : "";
  const message = `Its lag reached ${formatSeconds(lag)}, against a target of ${formatSeconds(target)}.${cause}`;
  return [{ kind: "lag_past_target", subject, message }];
}

const views: Source = async (tx) => {
  const rows = await queryRows<ViewHealth>(
    tx,
    // Names take a third of the time, and most views have no condition to name.
    sql`SELECT CASE WHEN state = 'unusable' OR lag > target_lag THEN name ELSE '' END AS subject,
               state, state_reason AS reason, extract(epoch FROM lag) AS lag,
               CASE WHEN NOT paused THEN extract(epoch FROM target_lag) END AS target
        FROM tidemark.views`,
  );
  const viewStates: Record<string, number> = {};
  for (const { state } of rows) viewStates[state] = (viewStates[state] ?? 0) + 1;
  return {
    kinds: ["view_unusable", "lag_past_target"],
    conditions: rows.flatMap(viewConditions),
    viewStates,
  };
};

/** The query returns a subject and a message. */
function source(kind: AlertKind, query: SQL): Source {
  return async (tx) => ({
    kinds: [kind],
    conditions: await queryRows(
      tx,
      sql`SELECT ${kind}::text AS kind, * FROM (${query}) AS found (subject, message)`,
    ),
  });
}

export const SOURCES: Source[] = [
  views,
  source(
    "refresh_failed",
    // A failure that made the view unusable has that alert instead.
    sql`SELECT tidemark.view_name(id), message FROM ${failedRefreshes} WHERE NOT is_unusable`,
  ),
  source(
    "log_near_cap",
    sql`SELECT tidemark.log_name(a.log_id), concat_ws(' ', said.message, said.hint)
        FROM tidemark.cap_alerts a JOIN tidemark.mlogs l ON l.id = a.log_id, tidemark.describe_alert(a) AS said`,
  ),
  source(
    "round_failed",
    sql`SELECT task, coalesce(error_message, 'No cause was recorded.') FROM ${lastRounds} WHERE failed`,
  ),
  source(
    "verify_difference",
    sql`SELECT name, 'It differs from its query. "tidemark verify" shows the rows, and a complete refresh mends it.'
        FROM tidemark.verifications WHERE differs_since IS NOT NULL`,
  ),
  source(
    "scheduler_silent",
    sql`SELECT '', 'No scheduler has a heartbeat, so no view is refreshed on its schedule.'
        WHERE NOT EXISTS (SELECT FROM tidemark.schedulers WHERE is_alive)`,
  ),
];
