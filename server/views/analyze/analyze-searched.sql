-- Analyses the tables that a view needs analysed. The caller is about to commit: the locks last until then, and a rollback
-- would undo the statistics but not the resetting of the counters that call for them.
--
-- It passes over a table that somebody else is writing to. Their rows would count as absent and their pages as
-- empty, and the next statement of a load would be planned for next to no rows. It also passes over one
-- whose writers the caller has locked out, since they would wait the longer.
CREATE OR REPLACE FUNCTION tidemark.analyze_searched(view_id integer) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  outdated regclass;
BEGIN
  -- The counters may have been read before this transaction analysed a table for another view.
  PERFORM pg_stat_clear_snapshot();
  FOREACH outdated IN ARRAY tidemark.tables_to_analyze(view_id) LOOP
    PERFORM tidemark.try_analyze(outdated) WHERE NOT EXISTS (
      SELECT FROM pg_locks l
      WHERE l.relation = outdated AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND CASE WHEN l.pid = pg_backend_pid() THEN l.mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
                 ELSE l.mode NOT IN ('AccessShareLock', 'RowShareLock') END);
  END LOOP;
END $$;
