-- Whether this transaction has written only to Tidemark's tables, and keeps nobody from reading or writing. Then nothing
-- of the application's waits on its commit, or can fail there. A view's first refresh locks it, but nobody could read it yet.
CREATE OR REPLACE FUNCTION tidemark.has_only_refreshed(new_view_id integer) RETURNS boolean
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  SELECT NOT EXISTS (
    SELECT FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation
    WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
      AND CASE WHEN c.oid = (SELECT tidemark.view_relation(new_view_id)) THEN false
               WHEN c.relnamespace = 'tidemark'::regnamespace AND starts_with(c.relname, 'v' || new_view_id || '_') THEN false
               WHEN l.mode IN ('RowShareLock', 'RowExclusiveLock')
               THEN c.relnamespace NOT IN ('tidemark'::regnamespace, 'pg_toast'::regnamespace, 'pg_catalog'::regnamespace)
               ELSE l.mode NOT IN ('AccessShareLock', 'ShareUpdateExclusiveLock', 'SIReadLock') END)
$$;
