-- A digest of the plain views that a plan has inlined, which differs once one has been replaced.
CREATE OR REPLACE FUNCTION tidemark.view_shape(definition regclass, sources oid[]) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT coalesce(md5(string_agg(r.ev_action::text, '' ORDER BY c.oid)), '')
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_rewrite r ON r.ev_class = c.oid AND r.rulename = '_RETURN'
    WHERE c.oid = ANY (sources) AND c.oid <> definition AND c.relkind = 'v'
  );
END $$;
