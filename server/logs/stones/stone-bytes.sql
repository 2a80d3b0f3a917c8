-- relation_bytes() of a stone; NULL if it is gone.
CREATE OR REPLACE FUNCTION tidemark.stone_bytes(stone text, heap_only boolean) RETURNS bigint
LANGUAGE sql STABLE AS $$
  SELECT tidemark.relation_bytes(to_regclass(stone), heap_only)
$$;
