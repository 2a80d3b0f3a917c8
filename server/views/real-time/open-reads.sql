-- Lets every role run the functions that a real-time view calls. See tidemark.position_to_read() for what guards them.
CREATE OR REPLACE FUNCTION tidemark.open_reads(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  prefix text := format('v%s_read_', view_id);
  routine regprocedure;
BEGIN
  FOR routine IN
    SELECT oid FROM pg_proc
    WHERE pronamespace = 'tidemark'::regnamespace AND NOT has_function_privilege('public', oid, 'EXECUTE')
      AND (proname BETWEEN prefix AND prefix || '~' OR proname IN ('way_to_read', 'suspend_jit', 'any_value'))
  LOOP
    EXECUTE format('GRANT EXECUTE ON ROUTINE %s TO PUBLIC', routine);
  END LOOP;
END $$;
