-- Every view with its state and backlog. Each costly figure is an expression of its own, or comes from a
-- join that the planner drops when it is not needed, so a query pays only for what it selects.
CREATE OR REPLACE VIEW tidemark.views AS
SELECT v.id,
       tidemark.view_name(v.id) AS name,
       v.refresh_method,
       (b.backlog).state,
       (b.backlog).reason AS state_reason,
       tidemark.scn(s.position) AS last_refresh_scn,
       tidemark.scn(s.sync_position) AS data_sync_scn,
       s.is_synced,
       s.last_refresh_at,
       CASE WHEN s.last_refresh_at IS NOT NULL
            THEN greatest(statement_timestamp() - (b.backlog).behind_since, interval '0') END AS lag,
       v.target_lag,
       tidemark.pending_rows(v.id) AS pending_rows,
       coalesce(v.retention_period, (SELECT default_retention_period FROM tidemark.settings)) AS retention_period,
       v.retention_period IS NULL AS retention_inherited,
       v.complete_only_reason,
       tidemark.stats_level(v.id) AS stats_level,
       v.stats_level IS NULL AS stats_level_inherited
FROM tidemark.mviews v
LEFT JOIN tidemark.mview_states s ON s.view_id = v.id
-- OFFSET 0 has the function called once for the three columns.
CROSS JOIN LATERAL (SELECT tidemark.view_backlog(v.id) AS backlog OFFSET 0) AS b;
