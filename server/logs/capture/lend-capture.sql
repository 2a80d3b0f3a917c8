-- A new partition gets a copy of its parent's row trigger, and PostgreSQL refuses that unless whoever adds it may
-- run the trigger's function. Only the owners get that right: the function runs as the catalog's owner.
CREATE OR REPLACE FUNCTION tidemark.lend_capture(log_id integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  capture regprocedure := to_regprocedure(format('tidemark.log_%s_capture()', log_id));
  owners regrole[] := ARRAY(
    SELECT DISTINCT c.relowner::regrole FROM pg_partition_tree(tidemark.log_base_table(log_id)) t JOIN pg_class c ON c.oid = t.relid
    WHERE NOT t.isleaf);
BEGIN
  IF EXISTS (SELECT FROM unnest(owners) AS owner WHERE NOT has_function_privilege(owner::oid, capture, 'EXECUTE')) THEN
    PERFORM tidemark.lock_capture(log_id), tidemark.make_private(format('log_%s_capture', log_id));
    EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO %s', capture, array_to_string(owners, ', '));
  END IF;
END $$;
