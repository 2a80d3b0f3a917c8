-- Analyses a table, unless that would wait or fail: statistics are never worth holding up other work.
CREATE OR REPLACE FUNCTION tidemark.try_analyze(relation regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '1ms' SET client_min_messages = error AS $$
BEGIN
  EXECUTE format('ANALYZE (SKIP_LOCKED) %s', relation);
EXCEPTION
  WHEN lock_not_available OR undefined_table THEN NULL;
  WHEN OTHERS OR assert_failure THEN
    SET LOCAL client_min_messages = warning;
    RAISE WARNING '% could not be analysed: %', relation, SQLERRM USING HINT = 'Until it is, refreshes may scan it. Try ANALYZE yourself.';
END $$;
