-- The size of a log's table, with its partitions and indexes. It keeps no lock, and waits for none for long.
CREATE OR REPLACE FUNCTION tidemark.table_bytes(log_id integer) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    WITH RECURSIVE part (relid) AS (
      SELECT tidemark.log_base_table(log_id)::oid
      UNION ALL
      SELECT i.inhrelid FROM part JOIN pg_catalog.pg_inherits i ON i.inhparent = part.relid
    )
    SELECT coalesce(sum(tidemark.relation_bytes(relid, false)), 0) FROM part
  );
END $$;
