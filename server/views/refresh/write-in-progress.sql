-- Whether the caller may be in the middle of a statement that writes or truncates one of a view's tables: in a
-- trigger, say, or a function in a RETURNING list. Its rows have then changed but are not yet logged.
--
-- PostgreSQL does not say, so for a transaction that has written such a table the answer is yes, unless
-- the text of every statement under way shows otherwise.
CREATE OR REPLACE FUNCTION tidemark.write_in_progress(view_id integer) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  writes CONSTANT text := '\m(insert|update|delete|merge|copy)\M';
  -- These run a statement without showing it.
  hidden CONSTANT text := '\m(execute|fetch|move)\M';
  loops CONSTANT text := 'PL/pgSQL[^\n]*\m(FOR|FETCH|MOVE)\M|PL/(?!pgSQL)';
  reads CONSTANT text := '(^|;)\s*(select|call)\M[^;]*';
  comments_and_strings CONSTANT text := $re$("[^"]*")|'[^']*'|--[^\n]*|/\*(?:[^*]|\*+[^*/])*\*+/$re$;
  message text := coalesce(current_query(), 'execute');
  callers text;
  outermost text;
  entry text;
BEGIN
  GET DIAGNOSTICS callers = PG_CONTEXT;
  outermost := substring(callers FROM '[^\n]*$');
  entry := '\m' || substring(outermost FROM '(\w+)[("]') || '"?\s*\(';
  IF pg_trigger_depth() > 0 OR callers ~* (writes || '|"\W*' || hidden) OR callers ~ loops
     -- The context names a function written in SQL, but does not quote its statement.
     OR (outermost !~ 'tidemark\.' AND EXISTS (
       SELECT FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang AND l.lanname = 'sql'
       WHERE p.oid >= 16384 AND p.pronamespace <> 'tidemark'::regnamespace AND p.provolatile = 'v'
         AND CASE WHEN strpos(callers, p.proname) > 0 THEN tidemark.routine_body(p.oid) ~* writes END))
     -- One message may hold several statements, of which the one under way names the outermost function.
     OR (message ~* (writes || '|' || hidden) AND outermost !~ 'inline_code_block'
         AND (message ~* entry AND
              regexp_replace(regexp_replace(message, comments_and_strings, '\1 ', 'g'), reads, ';', 'gi') !~* entry) IS NOT TRUE)
  THEN
    RETURN EXISTS (
      SELECT FROM pg_catalog.pg_locks l, tidemark.view_inputs(view_id) i
      WHERE l.pid = pg_backend_pid() AND l.mode IN ('RowExclusiveLock', 'AccessExclusiveLock') AND i.upstream_id IS NULL
        AND i.input IN (SELECT l.relation UNION ALL SELECT relid FROM pg_partition_ancestors(l.relation))
    );
  END IF;
  RETURN false;
END $$;
