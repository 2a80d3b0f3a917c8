-- The log of a table, or an error that says why there is none.
CREATE OR REPLACE FUNCTION tidemark.require_log(base_table regclass) RETURNS integer
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  log_id integer := tidemark.find_log(base_table);
BEGIN
  IF log_id IS NULL THEN
    RAISE '% has no log.', coalesce(base_table::text, 'NULL') USING ERRCODE = 'undefined_object',
      HINT = 'Name a table that a FAST or FORCE view reads; tidemark.logs lists them.';
  END IF;
  RETURN log_id;
END $$;
