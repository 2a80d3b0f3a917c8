-- Detaches a real-time view from its plan, so that dropping the plan does not take the view along.
CREATE OR REPLACE FUNCTION tidemark.close_reads(view_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  live regclass := to_regclass(format('tidemark.v%s_live', view_id));
BEGIN
  IF live IS NOT NULL THEN
    EXECUTE format('CREATE OR REPLACE VIEW %s AS SELECT %s FROM tidemark.v%s_result WHERE tidemark.not_populated(%L)',
                   live, (SELECT string_agg(attname, ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = live),
                   view_id, tidemark.view_name(view_id));
  END IF;
END $$;
