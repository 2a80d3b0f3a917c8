-- Counts a failure. The pause doubles with each one since the view was last refreshed, up to the view's target
-- lag, but to no less than a minute and no more than ten. A pause that is under way is never cut short.
CREATE OR REPLACE FUNCTION tidemark.back_off(view_id integer, as_of timestamptz, at_least interval DEFAULT '0') RETURNS void
LANGUAGE sql AS $$
  INSERT INTO tidemark.refresh_backoffs AS old (view_id, last_refresh_at, failures, retry_at)
  SELECT s.view_id, s.last_refresh_at, earlier + 1,
         as_of + greatest(at_least, least(interval '5 seconds' * 2 ^ least(earlier, 20), interval '10 minutes',
                                          greatest(coalesce(v.target_lag, '10 minutes'), '1 minute')))
  FROM tidemark.mview_states s JOIN tidemark.mviews v ON v.id = s.view_id
  LEFT JOIN tidemark.refresh_backoffs b ON b.view_id = s.view_id AND b.last_refresh_at IS NOT DISTINCT FROM s.last_refresh_at,
  coalesce(b.failures, 0) AS earlier
  WHERE s.view_id = back_off.view_id
  ON CONFLICT (view_id) DO UPDATE
  SET last_refresh_at = excluded.last_refresh_at, failures = excluded.failures,
      retry_at = greatest(excluded.retry_at, CASE WHEN old.last_refresh_at IS NOT DISTINCT FROM excluded.last_refresh_at THEN old.retry_at END)
$$;
