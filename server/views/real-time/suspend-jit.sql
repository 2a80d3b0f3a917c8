-- A real-time view's plan is costed as if every branch ran, the whole query included, so PostgreSQL would
-- spend far longer compiling it than running it. This is declared IMMUTABLE to be run while the statement is
-- planned, and tidemark.resume_jit() undoes it as the statement starts, or else the transaction's end does.
CREATE OR REPLACE FUNCTION tidemark.suspend_jit() RETURNS boolean
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_setting('jit')::boolean THEN
    PERFORM set_config('jit', 'off', true), set_config('tidemark.jit_suspended', 'on', true);
  END IF;
  RETURN true;
END $$;
