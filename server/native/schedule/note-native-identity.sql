-- Renews the two marks by which tidemark.is_same_native() knows a view, so that a restore may follow a rename.
CREATE OR REPLACE FUNCTION tidemark.note_native_identity(view_id integer) RETURNS void
LANGUAGE sql AS $$
  UPDATE tidemark.mviews v SET created_name = tidemark.qualified_name(v.relation), compiled_shape = r.oid::text
  FROM pg_catalog.pg_rewrite r
  WHERE v.id = view_id AND r.ev_class = v.relation
    AND (v.created_name, v.compiled_shape) IS DISTINCT FROM (tidemark.qualified_name(v.relation), r.oid::text)
$$;
