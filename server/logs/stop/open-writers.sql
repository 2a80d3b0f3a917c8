-- The other transactions that may have written a table or its partitions. A transaction changes its name when it
-- is prepared, so all prepared ones go by one.
CREATE OR REPLACE FUNCTION tidemark.open_writers(base regclass) RETURNS text[]
LANGUAGE sql AS $$
  SELECT ARRAY(
    SELECT DISTINCT CASE WHEN l.pid IS NULL THEN 'prepared' ELSE l.virtualtransaction END FROM pg_catalog.pg_locks l
    WHERE l.granted AND l.mode IN ('RowExclusiveLock', 'AccessExclusiveLock') AND l.pid IS DISTINCT FROM pg_backend_pid()
      AND l.database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
      AND l.relation IN (SELECT base UNION ALL SELECT relid FROM pg_partition_tree(base)))
$$;
