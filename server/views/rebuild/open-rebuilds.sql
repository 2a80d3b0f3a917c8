-- The rebuild requests that no refresh has met yet.
CREATE OR REPLACE FUNCTION tidemark.open_rebuilds() RETURNS SETOF tidemark.rebuild_requests
LANGUAGE sql STABLE AS $$
  SELECT q.* FROM tidemark.rebuild_requests q
  JOIN tidemark.mview_states s ON s.view_id = q.view_id AND s.last_refresh_at IS NOT DISTINCT FROM q.last_refresh_at
$$;
