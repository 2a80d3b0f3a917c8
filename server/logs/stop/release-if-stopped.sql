-- Ends a refresh. A position is worth nothing in a log that may still miss writes, and a view that has none
-- is rebuilt afterwards whatever its method.
CREATE OR REPLACE FUNCTION tidemark.release_if_stopped(view_id integer) RETURNS void
LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  stopped integer := (
    SELECT min(r.log_id) FROM tidemark.mlog_readers r WHERE r.view_id = view_id AND tidemark.stop_obstacle(r.log_id) IS NOT NULL);
BEGIN
  IF stopped IS NOT NULL THEN
    PERFORM tidemark.give_up_position(view_id, format('capture of %s was stopped for a while', tidemark.log_name(stopped)));
  END IF;
END $$;
