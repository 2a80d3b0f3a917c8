-- Marks the caller's transaction as the one that is building a view. PostgreSQL is told to notice if its client
-- dies, where it can, since otherwise it would finish the statement first.
CREATE OR REPLACE FUNCTION tidemark.hold_build(view_id integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('tidemark build') & 2147483647, view_id);
  BEGIN
    PERFORM set_config('client_connection_check_interval', '1s', true);
  EXCEPTION WHEN invalid_parameter_value THEN
    NULL;
  END;
END $$;
