-- The log of a table, or of a Tidemark view that other views read; NULL if it has none.
CREATE OR REPLACE FUNCTION tidemark.find_log(relation regclass) RETURNS integer
LANGUAGE sql STABLE AS $$
  SELECT coalesce(tidemark.log_id(relation), (
    SELECT tidemark.log_id(to_regclass(format('tidemark.v%s_result', v.id))) FROM tidemark.mviews v
    WHERE v.relation = find_log.relation AND tidemark.view_relation(v.id) = find_log.relation))
$$;
