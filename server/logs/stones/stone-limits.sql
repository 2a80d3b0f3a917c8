-- How many stones a log may have, and the heap size at which one is full: the size target cut into 10 to 100.
CREATE OR REPLACE FUNCTION tidemark.stone_limits(OUT max_stones integer, OUT full_bytes bigint)
LANGUAGE sql STABLE AS $$
  SELECT cut.stones::integer, s.log_size_target / cut.stones
  FROM tidemark.settings s, LATERAL (SELECT least(greatest(s.log_size_target / pg_size_bytes('16MB'), 10), 100)) AS cut (stones)
$$;
