-- Analyses a table, unless the result would mislead. The caller must commit next: a rollback would undo the statistics,
-- but not the resetting of the counters that call for them.
--
-- Rows that somebody is still writing, or that were rolled back, count as absent and their pages as empty. The
-- next statement of a load would then be planned for next to no rows, at any size of table.
CREATE OR REPLACE FUNCTION tidemark.analyze_if_settled(relation regclass) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '1ms' AS $$
#variable_conflict use_variable
DECLARE
  least_rows CONSTANT integer := 100;
BEGIN
  PERFORM FROM pg_locks l
  WHERE l.relation = relation AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND l.pid IS DISTINCT FROM pg_backend_pid() AND l.mode NOT IN ('AccessShareLock', 'RowShareLock', 'SIReadLock');
  IF NOT FOUND AND tidemark.estimate_visible_rows(relation) >= least_rows THEN
    PERFORM tidemark.try_analyze(relation);
  END IF;
END $$;
