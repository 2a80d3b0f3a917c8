-- Public: lets go of a table, or of one column, so that a migration can retype or drop it, and returns the names
-- of the views affected. They keep their rows, grants and history until `tidemark rebind` makes them again.
-- A real-time view cannot answer meanwhile, and says so.
CREATE OR REPLACE FUNCTION tidemark.unbind(base_table regclass, column_name name DEFAULT NULL) RETURNS text[]
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  view_ids integer[] := tidemark.views_bound_to(base_table, column_name);
  logs integer[] := ARRAY(SELECT DISTINCT r.log_id FROM tidemark.mlog_readers r WHERE r.view_id = ANY (view_ids) ORDER BY 1);
  statement text;
BEGIN
  PERFORM tidemark.lock_out_refreshes(view_ids);
  PERFORM tidemark.save_fittings(id), tidemark.renew_query_text(id),
          tidemark.write_audit('unbind', tidemark.view_name(id), concat(base_table, '.' || quote_ident(column_name)))
  FROM unnest(view_ids) AS id;
  FOR statement IN
    SELECT format('CREATE OR REPLACE VIEW %s AS SELECT %s FROM (TABLE tidemark.v%s_result) AS stored WHERE tidemark.not_bound(%L)',
                  v.relation, string_agg(format('o%s AS %I', a.attnum, a.attname), ', ' ORDER BY a.attnum), v.id, v.relation)
    FROM tidemark.mviews v JOIN pg_attribute a ON a.attrelid = tidemark.view_relation(v.id) AND a.attnum > 0
    WHERE v.id = ANY (view_ids) AND v.real_time GROUP BY v.id
  LOOP
    EXECUTE statement;
  END LOOP;
  DELETE FROM tidemark.mlog_readers r WHERE r.view_id = ANY (view_ids);
  UPDATE tidemark.mview_states s SET position = NULL, fingerprint = NULL WHERE s.view_id = ANY (view_ids);
  PERFORM tidemark.drop_objects(format('^v%s_(?!result|index)', id)) FROM unnest(view_ids) AS id;
  PERFORM tidemark.trim_log(log_id) FROM unnest(logs) AS log_id;
  RETURN ARRAY(SELECT tidemark.view_name(id) FROM unnest(view_ids) AS id);
END $$;
