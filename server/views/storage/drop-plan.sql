-- Drops what the compiler made for a view, leaving its definition, its rows and their users' indexes.
CREATE OR REPLACE FUNCTION tidemark.drop_plan(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  result regclass := format('tidemark.v%s_result', view_id);
  state_column name;
BEGIN
  PERFORM tidemark.close_reads(view_id);
  PERFORM tidemark.drop_objects(format('^v%s_(?!definition$|result$|live$|index)', view_id));
  FOR state_column IN
    SELECT attname FROM pg_attribute WHERE attrelid = result AND attnum > 0 AND NOT attisdropped AND attname !~ '^(o\d+|shown)$'
  LOOP
    EXECUTE format('ALTER TABLE %s DROP COLUMN %I', result, state_column);
  END LOOP;
  DELETE FROM tidemark.mlog_readers r WHERE r.view_id = view_id;
  UPDATE tidemark.mview_states s SET position = NULL, sync_position = NULL, is_synced = false, fingerprint = NULL
  WHERE s.view_id = view_id;
END $$;
