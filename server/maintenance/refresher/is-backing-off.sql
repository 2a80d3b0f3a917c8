-- Whether a view's last scheduled refresh failed too recently to try again.
CREATE OR REPLACE FUNCTION tidemark.is_backing_off(view_id integer, last_refresh_at timestamptz, as_of timestamptz)
RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT EXISTS (
    SELECT FROM tidemark.refresh_backoffs b
    WHERE b.view_id = is_backing_off.view_id AND b.last_refresh_at IS NOT DISTINCT FROM is_backing_off.last_refresh_at
      AND b.retry_at > as_of)
$$;
