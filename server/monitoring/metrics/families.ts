import { type SQL, sql } from "drizzle-orm";
import { ALERT_KINDS } from "../alerts/kinds";
import { checkIsRecent } from "../alerts/read";
import { failedRefreshes, lastRounds } from "../queries";

/** Gauges that one query fills. Its columns are named for the label and the gauges, and a NULL is not exported. */
export interface Family {
  label?: string;
  /** By name without the prefix. */
  help: Record<string, string>;
  query: SQL;
}

const epoch = (column: string): SQL => sql.raw(`extract(epoch FROM ${column})`);

/** Measuring lag means reading every log, which the sampler has done already. An old sample says nothing of now. */
const latestSamples = (table: string): SQL =>
  sql.raw(`(SELECT * FROM tidemark.${table} WHERE sampled_at = (
    SELECT max(sampled_at) FROM tidemark.${table} WHERE sampled_at BETWEEN now() - interval '2 minutes' AND clock_timestamp()))`);

export const FAMILIES: Family[] = [
  {
    label: "view",
    help: {
      view_lag_seconds: "Age of the oldest change that the view lacks, at the last sample.",
      view_target_lag_seconds: "The view's target lag, unless it has none or is paused.",
      view_pending_rows: "Log rows that the view has yet to read, at the last sample.",
      view_last_refresh_timestamp_seconds: "When the view was last refreshed.",
      view_refresh_failed: "1 if the view's last refresh failed; otherwise absent.",
      view_verify_differs: "1 if scheduled verification has found a difference, and 0 if not.",
      view_last_verified_timestamp_seconds:
        "When scheduled verification last found the view equal to its query.",
    },
    query: sql`
      SELECT tidemark.view_name(v.id) AS view, sample.lag_seconds AS view_lag_seconds, sample.pending_rows AS view_pending_rows,
             CASE WHEN NOT v.paused THEN ${epoch("v.target_lag")} END AS view_target_lag_seconds,
             ${epoch("s.last_refresh_at")} AS view_last_refresh_timestamp_seconds,
             CASE WHEN failed.id IS NOT NULL THEN 1 END AS view_refresh_failed,
             CASE WHEN c.view_id IS NOT NULL THEN (c.differs_since IS NOT NULL)::integer END AS view_verify_differs,
             ${epoch("c.last_equal_at")} AS view_last_verified_timestamp_seconds
      FROM tidemark.mviews v
      LEFT JOIN tidemark.mview_states s ON s.view_id = v.id
      LEFT JOIN tidemark.verify_schedules c ON c.view_id = v.id
      LEFT JOIN ${latestSamples("view_samples")} AS sample ON sample.view_id = v.id
      LEFT JOIN ${failedRefreshes} ON failed.id = v.id`,
  },
  {
    label: "state",
    help: { views: "Views in each state, at the last check for alerts." },
    query: sql`SELECT key AS state, value::integer AS views FROM tidemark.alert_checks, jsonb_each_text(view_states) WHERE ${checkIsRecent}`,
  },
  {
    label: "table",
    help: {
      log_bytes: "Size of the table's log, at the last sample.",
      log_rows: "Rows in the table's log, at the last sample.",
      log_cap_bytes: "The log's size cap, unless it is exempt.",
      log_near_cap: "1 if the log is near or over its cap or its share of the total budget, and 0 if not.",
    },
    query: sql`
      SELECT tidemark.log_name(l.id) AS table, sample.bytes AS log_bytes, sample.row_count AS log_rows,
             tidemark.log_cap(l.id) AS log_cap_bytes, (a.log_id IS NOT NULL)::integer AS log_near_cap
      FROM tidemark.mlogs l
      LEFT JOIN tidemark.cap_alerts a ON a.log_id = l.id
      LEFT JOIN ${latestSamples("log_samples")} AS sample ON sample.log_id = l.id`,
  },
  {
    label: "task",
    help: {
      round_failed: "1 if the task's last round failed, or failed for some view or log, and 0 if not.",
      round_duration_seconds: "How long the task's last round took.",
      round_finished_timestamp_seconds: "When the task's last round ended.",
    },
    query: sql`SELECT task, failed::integer AS round_failed, cost_ms / 1000 AS round_duration_seconds,
                      ${epoch("finished_at")} AS round_finished_timestamp_seconds FROM ${lastRounds}`,
  },
  {
    label: "kind",
    help: { alerts_firing: "Tidemark's own alerts that are firing, muted or not." },
    query: sql`
      SELECT kind, count(a.id) AS alerts_firing
      FROM unnest(string_to_array(${ALERT_KINDS.join()}::text, ',')) AS kind
      LEFT JOIN (SELECT id, kind FROM tidemark.alerts WHERE fired_at IS NOT NULL AND resolved_at IS NULL) AS a USING (kind)
      WHERE EXISTS (SELECT FROM tidemark.alert_checks WHERE ${checkIsRecent}) GROUP BY kind`,
  },
  {
    help: {
      schedulers_alive: "Servers whose scheduler has a heartbeat.",
      webhooks_failing: "Webhooks that did not take their last message.",
    },
    query: sql`SELECT (SELECT count(*) FROM tidemark.schedulers WHERE is_alive) AS schedulers_alive,
                      (SELECT count(*) FROM tidemark.alert_webhooks
                       WHERE failures > 0 AND last_seen_at > now() - interval '5 minutes') AS webhooks_failing`,
  },
];
