-- A log's size on disk: its heaps alone, or with indexes and TOAST data.
CREATE OR REPLACE FUNCTION tidemark.log_bytes(log_id integer, heap_only boolean) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT coalesce(sum(tidemark.stone_bytes(tidemark.stone_table(s.log_id, s.number), heap_only)), 0)
    FROM tidemark.stones s WHERE s.log_id = log_bytes.log_id
  );
END $$;
