-- A view's present name or, if its relation is gone, the name that it was created with.
CREATE OR REPLACE FUNCTION tidemark.view_name(view_id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN coalesce(tidemark.qualified_name(tidemark.view_relation(view_id)),
                  (SELECT v.created_name FROM tidemark.mviews v WHERE v.id = view_id));
END $$;
