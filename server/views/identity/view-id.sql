CREATE OR REPLACE FUNCTION tidemark.view_id(view regclass) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
DECLARE
  found_id integer := (SELECT v.id FROM tidemark.mviews v WHERE v.relation = view AND tidemark.view_relation(v.id) = view);
BEGIN
  IF found_id IS NULL THEN
    RAISE EXCEPTION '% is not a Tidemark view', coalesce(tidemark.qualified_name(view), 'NULL')
    USING ERRCODE = 'wrong_object_type', HINT = 'Tidemark''s views are listed in tidemark.views and by `tidemark status`.';
  END IF;
  RETURN found_id;
END $$;
