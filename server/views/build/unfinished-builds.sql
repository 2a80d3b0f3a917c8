-- The views that were set up and are not yet filled or swapped in, each with the session that is at work on it.
CREATE OR REPLACE FUNCTION tidemark.unfinished_builds() RETURNS TABLE (view_id integer, pid integer, age interval)
LANGUAGE sql STABLE AS $$
  SELECT v.id, (
    SELECT l.pid FROM pg_catalog.pg_locks l
    WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 2
      AND l.classid = (hashtext('tidemark build') & 2147483647)::oid AND l.objid = v.id::oid
      AND l.database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
  ), clock_timestamp() - v.created_at
  FROM tidemark.mviews v LEFT JOIN tidemark.mview_states s ON s.view_id = v.id
  WHERE v.is_unfinished AND (v.replaces_id IS NOT NULL OR s.last_refresh_at IS NULL)
$$;
