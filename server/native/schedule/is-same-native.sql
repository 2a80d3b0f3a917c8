-- Whether a scheduled materialized view's OID still means that view. An anchor would keep its owner from
-- dropping it, so it is known by its name, which a restore keeps, or by its rule, which a rename keeps.
CREATE OR REPLACE FUNCTION tidemark.is_same_native(view tidemark.mviews, rule oid) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT EXISTS (SELECT FROM pg_catalog.pg_class c WHERE c.oid = view.relation AND c.relkind = 'm')
     AND (view.compiled_shape = rule::text OR view.created_name = tidemark.qualified_name(view.relation))
$$;
