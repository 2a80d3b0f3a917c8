-- The state of some views, or with NULL of all, and since when each has lacked a change (NULL: it lacks none, or
-- was never refreshed). Where the logs cannot say, it may lack anything since its last refresh.
-- Only those in `inspected` (NULL: all) are checked for what DDL may have done to them.
CREATE OR REPLACE FUNCTION tidemark.view_backlogs(view_ids integer[] DEFAULT NULL, inspected integer[] DEFAULT NULL)
RETURNS TABLE (view_id integer, state text, reason text, behind_since timestamptz, is_refreshing boolean)
LANGUAGE plpgsql STABLE SET jit = off SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  RETURN QUERY
  WITH pending AS MATERIALIZED (
    SELECT b.view_id, min(b.oldest_change) AS since, min(b.log_id) FILTER (WHERE b.has_marker) AS marked_log
    FROM tidemark.reader_backlogs(view_ids) AS b GROUP BY b.view_id
  ), known AS MATERIALIZED (
    SELECT v.id, v.kind, v.real_time, v.changes_unlogged, s.last_refresh_at, p.since, p.marked_log, coalesce(o.reason, q.reason) AS obstacle, f.message AS failure,
           CASE WHEN inspected IS NULL OR v.id = ANY (inspected) THEN NOT tidemark.view_is_intact(v.id) END AS is_gone,
           v.holds_logs AND (v.changes_unlogged OR v.id IN (SELECT r.view_id FROM tidemark.mlog_readers r)) AS is_followed,
           v.id IN (SELECT r.view_id FROM tidemark.running_refreshes() r) AS is_running
    FROM tidemark.mviews v
    LEFT JOIN tidemark.mview_states s ON s.view_id = v.id
    LEFT JOIN pending p ON p.view_id = v.id
    LEFT JOIN tidemark.view_obstacles(view_ids, inspected) AS o ON o.view_id = v.id
    LEFT JOIN tidemark.open_rebuilds() q ON q.view_id = v.id
    LEFT JOIN tidemark.refresh_failures f ON f.view_id = v.id AND f.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at
    WHERE view_ids IS NULL OR v.id = ANY (view_ids)
  )
  SELECT k.id,
         -- Unusable outlasts the attempts to mend it, so that it does not come and go with each.
         CASE WHEN k.is_gone OR k.failure IS NOT NULL THEN 'unusable'
              WHEN k.is_running THEN 'refreshing'
              WHEN k.last_refresh_at IS NULL AND k.kind = 'maintained' THEN 'needs complete refresh'
              WHEN NOT k.is_followed THEN 'unknown'
              WHEN k.obstacle IS NOT NULL OR k.marked_log IS NOT NULL THEN 'needs complete refresh'
              WHEN k.since IS NOT NULL OR k.changes_unlogged THEN 'stale'
              ELSE 'fresh' END,
         CASE WHEN k.is_gone THEN coalesce(tidemark.rebind_reason(k.id) || ', so it needs `tidemark rebind`',
                CASE WHEN tidemark.was_replaced(k.id) THEN 'it was replaced by a plain view' ELSE 'its objects were dropped by hand' END)
              WHEN k.failure IS NOT NULL THEN k.failure
              WHEN k.last_refresh_at IS NULL AND k.kind = 'maintained' THEN 'it has never been refreshed'
              WHEN k.kind <> 'maintained' THEN 'it is a materialized view of PostgreSQL''s, and only Tidemark''s refreshes of it are seen'
              WHEN NOT k.is_followed AND k.real_time THEN 'it is real-time and reads no log, so every read runs its whole query'
              WHEN NOT k.is_followed THEN 'it reads no log, so nothing says whether it is current'
              WHEN k.obstacle IS NOT NULL THEN k.obstacle
              WHEN k.marked_log IS NOT NULL THEN format('%s was truncated, or its log lacks a change', tidemark.log_name(k.marked_log))
              WHEN k.since IS NULL AND k.changes_unlogged
                THEN 'it reads the clock or a native materialized view, which change without being logged' END,
         CASE WHEN k.is_gone OR NOT k.is_followed THEN k.last_refresh_at
              WHEN k.obstacle IS NOT NULL OR k.changes_unlogged THEN least(k.since, k.last_refresh_at)
              WHEN k.failure IS NOT NULL THEN coalesce(k.since, k.last_refresh_at)
              ELSE k.since END,
         k.is_running
  FROM known k;
END $$;
