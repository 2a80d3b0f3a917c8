-- Counts a failure. The pause doubles with each one since the view was last refreshed.
CREATE OR REPLACE FUNCTION tidemark.back_off(view_id integer, as_of timestamptz) RETURNS void
LANGUAGE sql AS $$
  INSERT INTO tidemark.refresh_backoffs (view_id, last_refresh_at, failures, retry_at)
  SELECT s.view_id, s.last_refresh_at, earlier + 1,
         as_of + least(interval '5 seconds' * 2 ^ least(earlier, 20), interval '10 minutes')
  FROM tidemark.mview_states s
  LEFT JOIN tidemark.refresh_backoffs b ON b.view_id = s.view_id AND b.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at,
  coalesce(b.failures, 0) AS earlier
  WHERE s.view_id = back_off.view_id
  ON CONFLICT (view_id) DO UPDATE
  SET last_refresh_at = excluded.last_refresh_at, failures = excluded.failures, retry_at = excluded.retry_at
$$;
