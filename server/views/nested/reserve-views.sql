-- Has the scheduler leave those of some views that nobody is refreshing alone for a moment, and returns whether
-- that was all of them. A set that is refreshed at one snapshot fails if another refresh of any of its views
-- commits before it has locked them all, which under a busy scheduler would be every time.
CREATE OR REPLACE FUNCTION tidemark.reserve_views(view_ids integer[]) RETURNS boolean
LANGUAGE sql AS $$
  WITH free AS (
    SELECT s.view_id, s.last_refresh_at FROM tidemark.mview_states s WHERE s.view_id = ANY (view_ids) FOR NO KEY UPDATE SKIP LOCKED
  ), reserved AS (
    INSERT INTO tidemark.refresh_backoffs AS old (view_id, last_refresh_at, failures, retry_at)
    SELECT view_id, last_refresh_at, 0, clock_timestamp() + interval '3 seconds' FROM free ORDER BY view_id
    ON CONFLICT (view_id) DO UPDATE
    SET last_refresh_at = excluded.last_refresh_at, retry_at = excluded.retry_at,
        failures = CASE WHEN old.last_refresh_at IS NOT DISTINCT FROM excluded.last_refresh_at THEN old.failures ELSE 0 END
    WHERE old.last_refresh_at IS DISTINCT FROM excluded.last_refresh_at OR old.retry_at < excluded.retry_at
  )
  SELECT (SELECT count(*) FROM free) = count(*) FROM tidemark.mview_states s WHERE s.view_id = ANY (view_ids)
$$;
