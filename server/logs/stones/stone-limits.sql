-- How many stones a log may have, and the heap size at which one is full: the size target cut into 10 to 100.
CREATE OR REPLACE FUNCTION tidemark.stone_limits(size_target bigint, OUT max_stones integer, OUT full_bytes bigint)
LANGUAGE sql IMMUTABLE AS $$
  SELECT stones::integer, size_target / stones
  FROM least(greatest(size_target / pg_size_bytes('16MB'), 10), 100) AS stones
$$;
