-- Lets every role run the functions that a real-time view calls. See tidemark.position_to_read() for what guards them.
CREATE OR REPLACE FUNCTION tidemark.open_reads(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  routine regprocedure;
BEGIN
  FOR routine IN SELECT * FROM tidemark.closed_reads(view_id) LOOP
    EXECUTE format('GRANT EXECUTE ON ROUTINE %s TO PUBLIC', routine);
  END LOOP;
END $$;
