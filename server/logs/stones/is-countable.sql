-- Whether a stone is small enough to count all its rows in one step; NULL if it is gone.
CREATE OR REPLACE FUNCTION tidemark.is_countable(stone text) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT tidemark.stone_bytes(stone, true) <= pg_size_bytes('64MB')
$$;
