-- The relation whose rule is a view's query; NULL if it is gone.
CREATE OR REPLACE FUNCTION tidemark.view_definition(view_id integer) RETURNS regclass
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN coalesce(to_regclass(format('tidemark.v%s_definition', view_id)),
                  (SELECT tidemark.view_relation(v.id) FROM tidemark.mviews v WHERE v.id = view_id AND v.kind <> 'maintained'));
END $$;
