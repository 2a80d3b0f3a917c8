-- Every view with its state and backlog. Each costly figure is an expression of its own, or comes from a
-- join that the planner drops when it is not needed, so a query pays only for what it selects.
CREATE OR REPLACE VIEW tidemark.views AS
SELECT v.id,
       tidemark.view_name(v.id) AS name,
       v.refresh_method,
       b.backlog ->> 'state' AS state,
       b.backlog ->> 'reason' AS state_reason,
       tidemark.scn(s.position) AS last_refresh_scn,
       tidemark.scn(s.sync_position) AS data_sync_scn,
       s.is_synced,
       s.last_refresh_at,
       CASE WHEN s.last_refresh_at IS NOT NULL
            THEN greatest(statement_timestamp() - (b.backlog ->> 'behind_since')::timestamptz, interval '0') END AS lag,
       CASE WHEN s.last_refresh_at IS NOT NULL
            THEN greatest(statement_timestamp() - (b.backlog ->> 'own_since')::timestamptz, interval '0') END AS own_lag,
       CASE WHEN s.last_refresh_at IS NOT NULL
            THEN greatest(least((b.backlog ->> 'own_since')::timestamptz, statement_timestamp())
                          - (b.backlog ->> 'behind_since')::timestamptz, interval '0') END AS inherited_lag,
       v.target_lag,
       CASE WHEN b.backlog ->> 'state' = 'fresh' THEN 0 ELSE tidemark.pending_rows(v.id) END AS pending_rows,
       coalesce(v.retention_period, (SELECT default_retention_period FROM tidemark.settings)) AS retention_period,
       v.retention_period IS NULL AS retention_inherited,
       v.complete_only_reason,
       tidemark.stats_level(v.id) AS stats_level,
       v.stats_level IS NULL AS stats_level_inherited,
       v.cron,
       v.time_zone,
       v.next_run_at,
       v.paused,
       (b.backlog -> 'is_refreshing')::boolean AS is_refreshing,
       CASE WHEN o.retry_at > statement_timestamp() THEN o.retry_at END AS retry_at,
       CASE WHEN q.approved_at IS NOT NULL THEN 'approved' WHEN q.view_id IS NOT NULL THEN 'waiting' END AS rebuild,
       CASE WHEN q.view_id IS NOT NULL OR b.backlog ->> 'state' = 'needs complete refresh'
            THEN tidemark.expected_rebuild_ms(v.id) END AS expected_rebuild_ms,
       v.real_time,
       v.kind
FROM tidemark.mviews v
LEFT JOIN tidemark.mview_states s ON s.view_id = v.id
LEFT JOIN tidemark.refresh_backoffs o ON o.view_id = v.id AND o.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at
LEFT JOIN tidemark.rebuild_requests q ON q.view_id = v.id AND q.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at
-- A query for one view looks at that view alone. One that goes on to a second looks at all of them, once.
-- OFFSET 0 has this evaluated once for all the columns.
CROSS JOIN LATERAL (
  SELECT CASE WHEN tidemark.is_first_call((SELECT tidemark.query_mark())) THEN tidemark.backlogs_by_id(ARRAY[v.id])
              ELSE (SELECT tidemark.backlogs_by_id(NULL)) END -> v.id::text AS backlog OFFSET 0
) AS b;
