-- The id under which a materialized view is scheduled or adopted; NULL if it is neither.
CREATE OR REPLACE FUNCTION tidemark.native_id(view regclass) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT min(v.id) FROM tidemark.mviews v
          WHERE v.relation = view AND v.kind <> 'maintained' AND tidemark.view_relation(v.id) = view);
END $$;
