-- What the compiler's choices for a view rest on, in words that are the same in any copy of the schema.
CREATE OR REPLACE FUNCTION tidemark.describe_sources(view_id integer) RETURNS text[]
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  definition oid := format('tidemark.v%s_definition', view_id)::regclass;
  sources oid[] := tidemark.view_sources(definition);
BEGIN
  RETURN ARRAY(
    WITH used AS (
      SELECT d.refclassid, d.refobjid, d.refobjsubid FROM pg_rewrite r
      JOIN pg_class c ON c.oid = r.ev_class AND c.relkind = 'v'
      JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
      WHERE r.ev_class = ANY (sources || definition) AND r.rulename = '_RETURN'
    ), facts (fact) AS (
      SELECT concat_ws(' ', 'column', format('%s.%I', a.attrelid::regclass, a.attname), format_type(a.atttypid, a.atttypmod),
                       'over ' || nullif(tidemark.base_type(a.atttypid, a.atttypmod), format_type(a.atttypid, a.atttypmod)),
                       'COLLATE ' || nullif(nullif(a.attcollation, 0)::regcollation::text, '"default"'))
      FROM pg_attribute a
      WHERE a.attrelid = ANY (sources || definition) AND a.attnum > 0 AND (a.attrelid = definition OR
        (a.attrelid, a.attnum) IN (SELECT refobjid, refobjsubid FROM used WHERE refclassid = 'pg_class'::regclass))
      UNION ALL
      SELECT CASE c.relkind
        WHEN 'v' THEN format('view %s AS %s', c.oid::regclass, pg_get_viewdef(c.oid))
        WHEN 'm' THEN format('materialized view %s', c.oid::regclass)
        ELSE concat_ws(' ', CASE c.relkind WHEN 'p' THEN 'partitioned' END, 'table', c.oid::regclass,
                       (SELECT pg_get_constraintdef(k.oid) FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'p')) END
      FROM pg_class c WHERE c.oid = ANY (sources) AND c.oid <> definition
      UNION ALL
      SELECT format('function %s returns %s, volatility %s', p.oid::regprocedure, pg_get_function_result(p.oid), p.provolatile)
      FROM pg_proc p WHERE p.oid IN (SELECT refobjid FROM used WHERE refclassid = 'pg_proc'::regclass)
    )
    SELECT DISTINCT regexp_replace(regexp_replace(fact, '\mv\d+_(?=result|definition|live)', 'v_', 'g'), '\s+', ' ', 'g') COLLATE "C"
    FROM facts ORDER BY 1);
END $$;
