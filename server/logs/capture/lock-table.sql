-- Locks a user's table and its partitions for set-up. All such waits in one transaction share a budget:
-- writers queue behind the first lock, and if they waited for deadlock_timeout while this still waited for
-- one of them, PostgreSQL would abort the writer. Others may have queued behind an earlier lock, as on a view that is
-- being swapped, so it does not wait at all for a transaction that is waiting for this one.
CREATE OR REPLACE FUNCTION tidemark.lock_table(base regclass, mode text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  usual text := current_setting('lock_timeout');
  deadline numeric := coalesce(nullif(current_setting('tidemark.lock_deadline', true), '')::numeric,
                               1000 * extract(epoch FROM clock_timestamp()) + 500);
  parts regclass[] := ARRAY(SELECT base WHERE base IS NOT NULL UNION ALL SELECT relid FROM pg_partition_tree(base) WHERE level > 0);
  part regclass;
BEGIN
  IF EXISTS (
    WITH RECURSIVE held AS MATERIALIZED (
      SELECT l.pid, l.relation, l.mode, CASE WHEN NOT l.granted THEN pg_blocking_pids(l.pid) END AS blockers FROM pg_catalog.pg_locks l
      WHERE l.pid <> pg_backend_pid() AND (NOT l.granted OR l.relation = ANY (parts))
    ), behind (pid) AS (
      SELECT pg_backend_pid() UNION SELECT h.pid FROM behind b JOIN held h ON b.pid = ANY (h.blockers)
    )
    SELECT FROM behind JOIN held h USING (pid)
    WHERE h.blockers IS NULL AND (lock_table.mode = 'ACCESS EXCLUSIVE' OR h.mode NOT IN ('AccessShareLock', 'RowShareLock', 'SIReadLock'))
  ) THEN
    RAISE '% is in use by a transaction that waits for this one', base USING ERRCODE = 'lock_not_available';
  END IF;
  PERFORM set_config('tidemark.lock_deadline', deadline::text, true);
  FOREACH part IN ARRAY parts LOOP
    PERFORM set_config('lock_timeout',
      least(greatest(round(deadline - 1000 * extract(epoch FROM clock_timestamp())), 10), 200)::text, true);
    EXECUTE format('LOCK TABLE ONLY %s IN %s MODE', part, mode);
  END LOOP;
  PERFORM set_config('lock_timeout', usual, true);
END $$;
