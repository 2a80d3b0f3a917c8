-- Public: logs writes to one table again, or to all, and returns the names of those that had been stopped.
-- It takes no lock on the table either: tidemark.settle_resume() deals with the writers that are under way.
CREATE OR REPLACE FUNCTION tidemark.resume_capture(base_table regclass DEFAULT NULL) RETURNS text[]
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  log_id integer;
  resumed text[] := '{}';
BEGIN
  FOR log_id IN SELECT * FROM tidemark.logs_named(base_table) LOOP
    UPDATE tidemark.capture_stops s SET phase = 'resumed', phase_xid = pg_current_xact_id()
    WHERE s.log_id = log_id AND s.phase = 'stopped';
    CONTINUE WHEN NOT FOUND;
    -- A refresh that writes the function takes these two locks in this order.
    PERFORM FROM tidemark.mlogs l WHERE l.id = log_id FOR NO KEY UPDATE;
    -- The doctor makes a damaged log anew, and until then its readers have that obstacle.
    PERFORM tidemark.write_capture(log_id)
    WHERE tidemark.log_base_table(log_id) IS NOT NULL AND tidemark.log_damage(log_id) IS NULL;
    PERFORM tidemark.release_readers(log_id);
    PERFORM tidemark.write_audit('resume capture', tidemark.log_name(log_id), NULL);
    resumed := resumed || tidemark.log_name(log_id);
  END LOOP;
  RETURN resumed;
END $$;
