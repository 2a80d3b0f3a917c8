-- The traces of those changes to a table's rows that fire none of its triggers and leave no mark on them.
-- tidemark.unseen_change() compares two sets. Each column has its catalog row's transaction id and a hash.
CREATE OR REPLACE FUNCTION tidemark.table_marks(base regclass) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT jsonb_build_object(
      'table', (SELECT xmin::text FROM pg_catalog.pg_class WHERE oid = base),
      'columns', jsonb_object_agg(a.attnum, jsonb_build_array(a.xmin::text, hashtext(concat(a, d.oid)))),
      'generated', coalesce(jsonb_object_agg(a.attnum, d.oid) FILTER (WHERE a.attgenerated <> ''), '{}'),
      'file', pg_relation_filenode(base),
      -- Recovery from a crash, or from a backup, resets these statistics.
      'recovered', extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()))
    FROM pg_catalog.pg_attribute a
    LEFT JOIN LATERAL (
      SELECT oid FROM pg_catalog.pg_attrdef WHERE a.atthasdef AND adrelid = base AND adnum = a.attnum OFFSET 0
    ) d ON true
    WHERE a.attrelid = base AND a.attnum > 0 AND NOT a.attisdropped);
END $$;
