-- Whether this transaction has altered a log's triggers on a table, or given one of its partitions a new file.
-- It could do so again and leave the same fingerprint.
CREATE OR REPLACE FUNCTION tidemark.is_being_altered(log_id integer, part oid) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_catalog.pg_trigger t
                 WHERE t.tgrelid = part AND starts_with(t.tgname, format('tidemark_%s_', log_id)) AND age(t.xmin) <= 0)
     AND NOT EXISTS (SELECT FROM pg_catalog.pg_class c
                     WHERE c.oid = part AND age(c.xmin) <= 0 AND c.oid <> tidemark.log_base_table(log_id)) THEN
    RETURN false;
  END IF;
  -- The age is as true of a later transaction's row, or of one from before a wraparound.
  RETURN EXISTS (
    SELECT FROM pg_catalog.pg_locks l
    WHERE l.pid = pg_backend_pid() AND l.relation = part AND l.mode IN ('ShareRowExclusiveLock', 'AccessExclusiveLock'));
END $$;
