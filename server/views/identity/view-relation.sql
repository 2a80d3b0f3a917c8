-- The relation that users read; NULL if it is gone. It must still read the view's own storage, which a
-- new object that reuses its OID does not.
CREATE OR REPLACE FUNCTION tidemark.view_relation(view_id integer) RETURNS regclass
LANGUAGE plpgsql STABLE AS $$
DECLARE
  result oid := to_regclass(format('tidemark.v%s_result', view_id));
  live oid := to_regclass(format('tidemark.v%s_live', view_id));
BEGIN
  RETURN (
    SELECT v.relation FROM tidemark.mviews v JOIN pg_catalog.pg_rewrite r ON r.ev_class = v.relation
    WHERE v.id = view_id AND CASE WHEN v.kind <> 'maintained' THEN tidemark.is_same_native(v, r.oid) ELSE EXISTS (
      SELECT FROM pg_catalog.pg_depend d
      WHERE d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid AND d.refobjid IN (result, live)) END
  );
END $$;
