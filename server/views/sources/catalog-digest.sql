-- A digest of every catalog row that tidemark.inspect_view() reads for a view of plain tables, which calls no
-- function of the user's. While it stays the same, so would the inspection.
--
-- Rows go by their versions, as the caller's snapshot has them. Of `own`, Tidemark's objects, it matters only that
-- they exist. That and the tables' files come from the catalog cache, which is never old.
CREATE OR REPLACE FUNCTION tidemark.catalog_digest(view_id integer, tables oid[], views oid[], own regclass[]) RETURNS text
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_variable
BEGIN
  RETURN md5(concat_ws('/', own, extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()), ARRAY(
    SELECT concat(c.xmin, c.ctid, pg_relation_filenode(c.oid), pg_has_role(n.nspowner, c.relowner, 'USAGE'), n.nspowner)
    FROM pg_catalog.pg_class c, pg_catalog.pg_namespace n WHERE c.oid = ANY (tables || views) AND n.nspname = 'tidemark'
    UNION ALL SELECT concat(xmin, ctid) FROM pg_catalog.pg_attribute WHERE attrelid = ANY (tables) AND attnum > 0
    UNION ALL SELECT concat(xmin, ctid) FROM pg_catalog.pg_trigger WHERE tgrelid = ANY (tables)
    UNION ALL SELECT concat(xmin, ctid) FROM pg_catalog.pg_inherits WHERE inhrelid = ANY (tables) OR inhparent = ANY (tables)
    UNION ALL SELECT concat(xmin, ctid) FROM pg_catalog.pg_rewrite WHERE ev_class = ANY (views)
    UNION ALL SELECT oid::text FROM pg_catalog.pg_ts_config WHERE oid >= 16384
    UNION ALL SELECT oid::text FROM pg_catalog.pg_ts_dict WHERE oid >= 16384
    UNION ALL SELECT concat(v.complete_only_reason, v.compiled_shape, v.compiled_by, v.logs_read, s.routines_hash)
      FROM tidemark.mviews v, tidemark.settings s WHERE v.id = view_id
    UNION ALL SELECT concat(r.log_id, r.columns, tidemark.missing_stones(r.log_id),
                            (SELECT max(s.id) FROM tidemark.capture_stops s WHERE s.log_id = r.log_id), tidemark.stop_obstacle(r.log_id))
      FROM tidemark.mlog_readers r WHERE r.view_id = view_id)));
END $$;
