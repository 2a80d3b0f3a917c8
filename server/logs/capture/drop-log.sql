-- Removes a log, its triggers and its catalog rows. Locks the table, so it belongs in a set-up transaction.
CREATE OR REPLACE FUNCTION tidemark.drop_log(log_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM tidemark.lock_table(tidemark.log_base_table(log_id), 'ACCESS EXCLUSIVE');
  DELETE FROM tidemark.mlogs WHERE id = log_id;
  DELETE FROM tidemark.capture_stops s WHERE s.log_id = drop_log.log_id;
  PERFORM tidemark.drop_objects(format('^log_%s(_|$)', log_id));
END $$;
