-- Two transaction ids that both change when a table is attached as a partition or detached. Writes
-- through a parent that it had only for a while reach no statement trigger, and leave no other trace.
-- Other DDL changes the table's catalog row or some columns' rows, but hardly ever all of them.
CREATE OR REPLACE FUNCTION tidemark.attachment_marks(base regclass) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN jsonb_build_array(
    (SELECT xmin::text FROM pg_catalog.pg_class WHERE oid = base),
    (SELECT min(xmin::text::bigint) FROM pg_catalog.pg_attribute WHERE attrelid = base AND attnum > 0 AND NOT attisdropped));
END $$;
