-- Every Tidemark view whose rows come from a table or view, however many views lie between.
CREATE OR REPLACE FUNCTION tidemark.dependents(base regclass) RETURNS integer[]
LANGUAGE sql STABLE AS $$
  WITH RECURSIVE dependent (id) AS (
    SELECT tidemark.direct_dependents(base)
    UNION
    SELECT tidemark.direct_dependents(tidemark.view_relation(id)) FROM dependent
  )
  SELECT ARRAY(SELECT id FROM dependent ORDER BY id)
$$;
