-- The present names of the relations that a view's query itself mentions.
CREATE OR REPLACE FUNCTION tidemark.named_inputs(view_id integer) RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
  definition oid := tidemark.view_definition(view_id);
BEGIN
  RETURN ARRAY(
    SELECT DISTINCT tidemark.qualified_name(d.refobjid) FROM pg_catalog.pg_rewrite r
    JOIN pg_catalog.pg_depend d ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid
    WHERE r.ev_class = definition AND d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid <> definition ORDER BY 1);
END $$;
