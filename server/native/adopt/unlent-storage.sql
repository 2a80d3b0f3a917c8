-- The views whose owner may not read the storage directly beneath them, so that nobody can read the view.
-- Only a view's own storage counts: its owner can make it read anything.
CREATE OR REPLACE FUNCTION tidemark.unlent_storage() RETURNS TABLE (view_id integer, storage regclass, owner regrole)
LANGUAGE sql STABLE AS $$
  SELECT v.id, beneath, c.relowner::regrole
  FROM tidemark.mviews v JOIN pg_catalog.pg_class c ON c.oid = v.relation,
       LATERAL (VALUES (to_regclass(format('tidemark.v%s_result', v.id))), (to_regclass(format('tidemark.v%s_live', v.id)))) AS own (beneath)
  WHERE v.kind = 'maintained' AND CASE WHEN NOT has_table_privilege(c.relowner, beneath, 'SELECT') THEN EXISTS (
    SELECT FROM pg_catalog.pg_rewrite r JOIN pg_catalog.pg_depend d ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid
    WHERE r.ev_class = c.oid AND d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid = beneath OFFSET 0) END
$$;
