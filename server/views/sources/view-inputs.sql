-- The tables that a view reads, each with the id of the Tidemark view whose storage it is, or under which
-- it is scheduled, if any.
CREATE OR REPLACE FUNCTION tidemark.view_inputs(view_id integer) RETURNS TABLE (input regclass, upstream_id integer)
LANGUAGE plpgsql STABLE ROWS 3 AS $$
DECLARE
  sources oid[] := tidemark.view_sources(tidemark.view_definition(view_id));
BEGIN
  RETURN QUERY
  SELECT c.oid::regclass,
         CASE WHEN c.relnamespace = 'tidemark'::regnamespace THEN substring(c.relname FROM '^v(\d+)_result$')::integer
              WHEN c.relkind = 'm' THEN tidemark.native_id(c.oid) END
  FROM pg_catalog.pg_class c WHERE c.oid = ANY (sources[2:]) AND c.relkind <> 'v';
END $$;
