-- Locks a user's table and its partitions for set-up. All such waits in one transaction share a budget:
-- writers queue behind the first lock, and if they waited for deadlock_timeout while this still waited for
-- one of them, PostgreSQL would abort the writer.
CREATE OR REPLACE FUNCTION tidemark.lock_table(base regclass, mode text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  usual text := current_setting('lock_timeout');
  deadline numeric := coalesce(nullif(current_setting('tidemark.lock_deadline', true), '')::numeric,
                               1000 * extract(epoch FROM clock_timestamp()) + 500);
  part regclass;
BEGIN
  PERFORM set_config('tidemark.lock_deadline', deadline::text, true);
  FOR part IN SELECT base WHERE base IS NOT NULL UNION ALL SELECT relid FROM pg_partition_tree(base) WHERE level > 0 LOOP
    PERFORM set_config('lock_timeout',
      least(greatest(round(deadline - 1000 * extract(epoch FROM clock_timestamp())), 10), 200)::text, true);
    EXECUTE format('LOCK TABLE ONLY %s IN %s MODE', part, mode);
  END LOOP;
  PERFORM set_config('lock_timeout', usual, true);
END $$;
