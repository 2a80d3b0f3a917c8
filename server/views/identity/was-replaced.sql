-- Whether CREATE OR REPLACE VIEW gave a view's relation another query, which leaves it a plain view.
CREATE OR REPLACE FUNCTION tidemark.was_replaced(view_id integer) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN tidemark.view_relation(view_id) IS NULL AND EXISTS (
    SELECT FROM tidemark.mviews v JOIN pg_catalog.pg_class c ON c.oid = v.relation
    WHERE v.id = view_id AND v.kind = 'maintained' AND c.relkind = 'v' AND tidemark.qualified_name(c.oid) = v.created_name);
END $$;
