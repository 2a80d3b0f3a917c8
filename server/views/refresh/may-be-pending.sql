-- False if a log surely has no row pending for a position: its newest is older than any transaction that the
-- position lacks. That is much quicker to find out than it is to plan a read of the log.
CREATE OR REPLACE FUNCTION tidemark.may_be_pending(log_id integer, since tidemark.log_position) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  stone text;
  newest xid8;
BEGIN
  -- An older snapshot does not list a stone that was added since, and the caller's own writes may be there.
  IF current_setting('transaction_isolation') <> 'read committed' AND pg_current_xact_id_if_assigned() IS NOT NULL THEN
    RETURN true;
  END IF;
  since := tidemark.in_log(log_id, since);
  FOR stone IN SELECT u.stone FROM tidemark.unconsumed_stones(log_id, since) u LOOP
    EXECUTE format('SELECT xid FROM %s ORDER BY xid DESC LIMIT 1', stone) INTO newest;
    IF newest >= least(pg_snapshot_xmin(since.snapshot), since.xid) THEN
      RETURN true;
    END IF;
  END LOOP;
  RETURN false;
END $$;
