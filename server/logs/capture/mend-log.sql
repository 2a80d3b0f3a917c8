-- After a restore a log's transaction ids mean nothing: its rows go and every reader starts again. It locks no table.
CREATE OR REPLACE FUNCTION tidemark.mend_log(log_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  origin text := tidemark.log_origin(log_id);
BEGIN
  IF tidemark.log_base_table(log_id) IS NULL OR to_regclass(format('tidemark.log_%s', log_id)) IS NULL THEN
    RETURN;
  END IF;

  PERFORM FROM tidemark.mlogs l WHERE l.id = log_id AND l.origin IS DISTINCT FROM origin FOR UPDATE;
  IF FOUND THEN
    PERFORM tidemark.write_capture(log_id);
    PERFORM set_config('tidemark.is_purging', 'on', true);
    EXECUTE format('DELETE FROM tidemark.log_%s', log_id);
    PERFORM set_config('tidemark.is_purging', 'off', true);
    DELETE FROM tidemark.stones s WHERE s.log_id = log_id;
    INSERT INTO tidemark.stones (log_id, number)
    SELECT log_id, substring(i.inhrelid::regclass::text FROM '\d+$')::smallint
    FROM pg_inherits i WHERE i.inhparent = format('tidemark.log_%s', log_id)::regclass;
    UPDATE tidemark.mlogs l SET origin = origin, purged_position = NULL, last_purge_scn = NULL WHERE l.id = log_id;
    UPDATE tidemark.mview_states s SET position = NULL, sync_position = NULL, is_synced = false
    WHERE s.view_id IN (SELECT r.view_id FROM tidemark.mlog_readers r WHERE r.log_id = log_id);
  END IF;
END $$;
