-- The functions that a real-time view calls, and that not every role may run.
-- The doctor asks for every view, so only the index on names may be used, however old the statistics are.
CREATE OR REPLACE FUNCTION tidemark.closed_reads(view_id integer) RETURNS SETOF regprocedure
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off AS $$
DECLARE
  prefix text := format('v%s_read_', view_id);
BEGIN
  RETURN QUERY
  SELECT p.oid::regprocedure FROM pg_catalog.pg_proc p
  WHERE (p.proname BETWEEN prefix AND prefix || '~' OR p.proname IN ('way_to_read', 'suspend_jit', 'any_value'))
    AND CASE WHEN p.pronamespace = 'tidemark'::regnamespace THEN NOT has_function_privilege('public', p.oid, 'EXECUTE') END;
END $$;
