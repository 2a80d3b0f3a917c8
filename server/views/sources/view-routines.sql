-- The functions outside pg_catalog that some plain views call, and those that these may call in turn.
-- PostgreSQL records no dependencies for a body given as text, so any function named in one counts, as does
-- any operator that is not written in C.
--
-- `doubt` says why a function's result may change while its arguments do not; NULL if it is pure.
-- IMMUTABLE is often declared untruthfully, so the body must also name no table and no clock.
CREATE OR REPLACE FUNCTION tidemark.view_routines(views oid[])
RETURNS TABLE (routine regprocedure, version text, doubt text)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  called oid[] := ARRAY(
    SELECT CASE d.refclassid WHEN 'pg_proc'::regclass THEN d.refobjid
                             ELSE (SELECT o.oprcode::oid FROM pg_operator o WHERE o.oid = d.refobjid) END
    FROM unnest(views) AS v (relid), LATERAL (
      SELECT d.refclassid, d.refobjid FROM pg_rewrite r JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
      WHERE r.ev_class = v.relid AND d.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass)
        AND EXISTS (SELECT FROM pg_class c WHERE c.oid = r.ev_class AND (c.relkind = 'v' OR c.oid = views[1]))
      OFFSET 0
    ) d);
BEGIN
  IF called = '{}' THEN
    RETURN;
  END IF;
  RETURN QUERY
  WITH RECURSIVE reached (oid) AS (
    SELECT unnest(called)
    UNION
    SELECT callee.oid FROM reached r, LATERAL (
      SELECT p.oid FROM regexp_matches(tidemark.routine_body(r.oid), '(\w+|"[^"]+")\s*\(', 'g') AS call (word)
      JOIN pg_proc p ON p.proname = (CASE WHEN call.word[1] LIKE '"%' THEN btrim(call.word[1], '"') ELSE lower(call.word[1]) END)::name
      WHERE p.pronamespace <> 'pg_catalog'::regnamespace
      UNION
      SELECT o.oprcode::oid FROM tidemark.routine_body(r.oid) AS text, pg_operator o JOIN pg_proc p ON p.oid = o.oprcode
      JOIN pg_language l ON l.oid = p.prolang AND l.lanname NOT IN ('c', 'internal')
      WHERE o.oid >= 16384 AND strpos(text, o.oprname) > 0
      UNION
      SELECT d.refobjid FROM pg_depend d
      WHERE d.classid = 'pg_proc'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_proc'::regclass
    ) callee
  )
  SELECT p.oid::regprocedure,
    md5(concat(p.prosrc, p.prosqlbody, p.proconfig, p.proisstrict, p.proargdefaults, (SELECT a FROM pg_aggregate a WHERE a.aggfnoid = p.oid))),
    CASE
      WHEN p.provolatile = 'v' THEN 'is VOLATILE'
      WHEN p.provolatile = 's' THEN 'is STABLE, so it may read tables'
      WHEN body ~* '\m(execute|current_(date|time|timestamp|user|setting)|localtime(stamp)?)\M'
        OR body ~* '\m(now|random|clock_timestamp|statement_timestamp|nextval)\s*\('
        THEN 'is declared IMMUTABLE but reads the clock, a setting or dynamic SQL'
      WHEN body ~* '\m(select|perform|table)\M' AND EXISTS (
        SELECT FROM regexp_matches(body, '(?:\m(?:from|join|only|table)\M|,)\s*(?:(?:\w+|"[^"]+")\.)?(\w+|"[^"]+")', 'gi') AS mention (word)
        JOIN pg_class c ON c.relname IN (btrim(mention.word[1], '"')::name, lower(mention.word[1])::name)
        WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relnamespace <> 'information_schema'::regnamespace)
        THEN 'is declared IMMUTABLE but reads a table'
    END
  FROM reached r JOIN pg_proc p ON p.oid = r.oid, tidemark.routine_body(p.oid) AS body
  WHERE p.pronamespace <> 'pg_catalog'::regnamespace;
END $$;
