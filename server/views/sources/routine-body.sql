-- A function's source code; empty for one written in C.
CREATE OR REPLACE FUNCTION tidemark.routine_body(routine oid) RETURNS text
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN l.lanname IN ('c', 'internal') THEN '' ELSE coalesce(pg_get_function_sqlbody(p.oid), p.prosrc) END
  FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang
  WHERE p.oid = routine
$$;
