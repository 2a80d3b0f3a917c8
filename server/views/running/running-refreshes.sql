-- The refreshes that other sessions have begun and not committed. One that is no longer `is_inside` has done its
-- work, and its transaction has gone on to something else. Where PostgreSQL hides another role's times,
-- `started_at` is now.
CREATE OR REPLACE FUNCTION tidemark.running_refreshes()
RETURNS TABLE (view_id integer, pid integer, is_inside boolean, started_at timestamptz) LANGUAGE plpgsql STABLE ROWS 3 AS $$
BEGIN
  RETURN QUERY
  WITH held AS MATERIALIZED (
    SELECT l.pid, l.classid::bigint AS kind, l.objid::bigint AS id FROM pg_catalog.pg_locks l
    WHERE l.locktype = 'advisory' AND l.objsubid = 2 AND l.pid IS DISTINCT FROM pg_backend_pid()
      AND l.database = (SELECT d.oid FROM pg_catalog.pg_database d WHERE d.datname = current_database())
  )
  SELECT h.id::integer, h.pid, EXISTS (SELECT FROM held i WHERE i.pid = h.pid AND i.kind = tidemark.refresh_lock('inside')),
         coalesce((SELECT a.query_start FROM pg_stat_get_activity(h.pid) a WHERE a.pid = h.pid), statement_timestamp())
  FROM held h WHERE h.kind = tidemark.refresh_lock('view');
END $$;
