-- A function's body is parsed in its caller's session, where standard_conforming_strings may be off. A regular
-- expression would then lose its backslashes, and match nothing.
CREATE OR REPLACE FUNCTION tidemark.pin_string_syntax() RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  routine regprocedure;
BEGIN
  FOR routine IN SELECT oid FROM pg_proc WHERE pronamespace = 'tidemark'::regnamespace AND strpos(prosrc, chr(92)) > 0
                   AND proname !~ '^(v|log_)[0-9]' LOOP
    EXECUTE format('ALTER ROUTINE %s SET standard_conforming_strings = on', routine);
  END LOOP;
END $$;
