-- The views to refresh ahead of their target lag, because they hold a log near its cap. A view without a
-- target lag is refreshed only when somebody asks.
CREATE OR REPLACE FUNCTION tidemark.cap_laggards() RETURNS SETOF integer
LANGUAGE sql STABLE ROWS 1 AS $$
  SELECT v.id FROM tidemark.cap_alerts a
  JOIN tidemark.mviews v ON v.id = a.laggard_id AND v.target_lag IS NOT NULL AND NOT v.paused
  JOIN tidemark.mview_states s ON s.view_id = v.id AND s.last_refresh_at < a.checked_at
  ORDER BY a.bytes::float8 / a.cap DESC
$$;
