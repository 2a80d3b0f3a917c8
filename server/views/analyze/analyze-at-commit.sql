-- Has a refresh's transaction analyse tables as it commits, and not at all if it rolls back or has done other work.
-- The refresh is finished, so no error or cancel here may undo it, nor the tables that were analysed before.
CREATE OR REPLACE FUNCTION tidemark.analyze_at_commit() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '1ms' AS $$
DECLARE
  -- No statement timeout covers a commit, and the locks on the first tables last until the end.
  deadline CONSTANT timestamptz := clock_timestamp() + interval '1 second';
  due regclass[] := '{}';
  outdated regclass;
BEGIN
  BEGIN
    IF tidemark.has_only_refreshed(new_view_id => CASE WHEN OLD.last_ms IS NULL THEN NEW.view_id END) THEN
      -- The counters may have been read before this transaction analysed a table for another view.
      PERFORM pg_stat_clear_snapshot();
      due := tidemark.tables_to_analyze(NEW.view_id);
    END IF;
  EXCEPTION WHEN OTHERS OR query_canceled THEN
    RETURN NULL;
  END;
  FOREACH outdated IN ARRAY due LOOP
    BEGIN
      EXIT WHEN clock_timestamp() > deadline;
      PERFORM tidemark.analyze_if_settled(outdated);
    EXCEPTION WHEN OTHERS OR query_canceled THEN
      EXIT;
    END;
  END LOOP;
  RETURN NULL;
END $$;
