-- Public: stops logging writes to one table, or to all, and returns the names of those that it stopped.
--
-- The triggers stay, and their function is replaced by one that does nothing. That needs no lock on the
-- table or its log, and waits for no writer and no refresh.
CREATE OR REPLACE FUNCTION tidemark.stop_capture(base_table regclass DEFAULT NULL) RETURNS text[]
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  log_id integer;
  stopped text[] := '{}';
BEGIN
  FOR log_id IN SELECT * FROM tidemark.logs_named(base_table) LOOP
    CONTINUE WHEN (tidemark.last_stop(log_id)).phase = 'stopped' OR NOT tidemark.lock_capture(log_id);
    INSERT INTO tidemark.capture_stops (log_id, stopped_by) VALUES (log_id, tidemark.audit_actor());
    EXECUTE format('CREATE OR REPLACE FUNCTION tidemark.log_%s_capture() RETURNS trigger
                    LANGUAGE plpgsql AS ''BEGIN RETURN NULL; END''', log_id);
    PERFORM tidemark.release_readers(log_id);
    PERFORM tidemark.write_audit('stop capture', tidemark.log_name(log_id), NULL);
    stopped := stopped || tidemark.log_name(log_id);
  END LOOP;
  RETURN stopped;
END $$;
