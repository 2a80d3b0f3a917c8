-- Takes the right to write a log's capture function, and returns false if a stop says to leave it alone.
CREATE OR REPLACE FUNCTION tidemark.lock_capture(log_id integer) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('tidemark capture'), log_id);
  RETURN (tidemark.last_stop(log_id)).phase IS DISTINCT FROM 'stopped';
END $$;
