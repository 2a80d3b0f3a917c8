-- Notes that a view waits for a complete refresh. An approval stands until the view is refreshed.
CREATE OR REPLACE FUNCTION tidemark.request_rebuild(view_id integer, reason text, approved_at timestamptz DEFAULT NULL) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO tidemark.rebuild_requests AS q (view_id, last_refresh_at, reason, approved_at)
  SELECT s.view_id, s.last_refresh_at, reason, approved_at FROM tidemark.mview_states s WHERE s.view_id = request_rebuild.view_id
  ON CONFLICT (view_id) DO UPDATE
  SET last_refresh_at = excluded.last_refresh_at, reason = excluded.reason,
      approved_at = coalesce(excluded.approved_at, CASE WHEN q.last_refresh_at IS NOT DISTINCT FROM excluded.last_refresh_at THEN q.approved_at END)
$$;
