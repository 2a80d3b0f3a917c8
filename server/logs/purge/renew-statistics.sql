-- Tells the planner what a purge left. Autovacuum never analyses a partitioned table. The sample is small
-- because it is taken from every stone.
CREATE OR REPLACE FUNCTION tidemark.renew_statistics(log_id integer) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET default_statistics_target = 10 AS $$
BEGIN
  PERFORM tidemark.try_analyze(log) FROM to_regclass(format('tidemark.log_%s', log_id)) AS log WHERE log IS NOT NULL;
END $$;
