-- Runs a query for one value on a stone, with `p` as $1, and keeps none of its locks: the query runs in a
-- subtransaction that is rolled back. Looking at hundreds of stones therefore neither fills the lock
-- table nor stands in a purge's way. NULL means unknown: the stone is locked, or gone, or the caller is
-- SERIALIZABLE, at which level reading a log could abort the application's writers.
-- A log's statistics are always behind, so the planner is left no choice but the index.
CREATE OR REPLACE FUNCTION tidemark.peek(query text, p tidemark.log_position DEFAULT NULL) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms'
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
  answer text;
BEGIN
  IF current_setting('transaction_isolation') = 'serializable' THEN
    RETURN NULL;
  END IF;
  EXECUTE format('SELECT to_json((%s)) #>> ''{}''', query) INTO answer USING p;
  RAISE SQLSTATE 'TMEND';
EXCEPTION WHEN SQLSTATE 'TMEND' OR lock_not_available OR undefined_table THEN
  RETURN answer;
END $$;
