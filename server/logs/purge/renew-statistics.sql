-- Tells the planner what a purge left. Autovacuum never analyses a partitioned table. The sample is small
-- because it is taken from every stone, and a locked log is skipped.
CREATE OR REPLACE FUNCTION tidemark.renew_statistics(log_id integer) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET lock_timeout = '1ms' SET default_statistics_target = 10 SET client_min_messages = error AS $$
BEGIN
  EXECUTE format('ANALYZE (SKIP_LOCKED) tidemark.log_%s', log_id);
EXCEPTION WHEN lock_not_available OR undefined_table THEN
  NULL;
END $$;
