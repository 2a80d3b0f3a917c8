-- A table's size on disk: its heap alone, or with its indexes and TOAST data. When it is locked, the heap
-- as it was last analysed.
CREATE OR REPLACE FUNCTION tidemark.relation_bytes(relation regclass, heap_only boolean) RETURNS bigint
LANGUAGE plpgsql STABLE SET lock_timeout = '50ms' AS $$
BEGIN
  RETURN CASE WHEN heap_only THEN pg_relation_size(relation) ELSE pg_total_relation_size(relation) END;
EXCEPTION WHEN lock_not_available THEN
  -- One page at least, so that nobody takes a locked stone for an empty one.
  RETURN (SELECT greatest(relpages, 1) * current_setting('block_size')::bigint FROM pg_class WHERE oid = relation);
END $$;
