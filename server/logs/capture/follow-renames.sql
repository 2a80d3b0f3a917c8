-- After a rename the capture function is on its slow path until it is written anew, which can wait for another call
-- if somebody holds the log. It keeps the log's catalog row, so the caller must have nothing left to wait for.
CREATE OR REPLACE FUNCTION tidemark.follow_renames(log_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  PERFORM FROM tidemark.mlogs l
  WHERE l.id = log_id
    AND l.captured_names <> ARRAY(SELECT c.name FROM tidemark.log_columns(log_id) c WHERE c.name IS NOT NULL)
  FOR NO KEY UPDATE SKIP LOCKED;
  IF FOUND THEN
    PERFORM tidemark.write_capture(log_id)
    WHERE tidemark.log_base_table(log_id) IS NOT NULL AND to_regclass(format('tidemark.log_%s', log_id)) IS NOT NULL;
  END IF;
END $$;
