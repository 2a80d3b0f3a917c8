-- Whether the caller may be in the middle of a statement that writes one of a view's tables: in a
-- trigger, say, or a function in a RETURNING list. Its rows have then changed but are not yet logged.
CREATE OR REPLACE FUNCTION tidemark.write_in_progress(view_id integer) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  callers text;
BEGIN
  GET DIAGNOSTICS callers = PG_CONTEXT;
  IF pg_trigger_depth() = 0
     AND callers !~* '"[^\n]*\m(insert|update|delete|merge)\s'
     AND callers !~* '"\s*with\s'
     AND current_query() !~* '^\s*(with|insert|update|delete|merge|execute)\M[^;]*(;\s*)?$'
     AND current_query() !~* '(^|;)\s*(with|insert|update|delete|merge)\M[^;]*refresh' THEN
    RETURN false;
  END IF;
  RETURN EXISTS (
    SELECT FROM pg_catalog.pg_locks l, tidemark.view_inputs(view_id) i
    WHERE l.pid = pg_backend_pid() AND l.mode = 'RowExclusiveLock' AND i.upstream_id IS NULL
      AND i.input IN (SELECT l.relation UNION ALL SELECT relid FROM pg_partition_ancestors(l.relation))
  );
END $$;
