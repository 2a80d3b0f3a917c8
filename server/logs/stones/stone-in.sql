-- The number of the stone that a log's sequence names. It is kept in the top 16 bits, because cut-over scripts
-- advance or reset every sequence in a database, and the result must still be a stone that exists.
CREATE OR REPLACE FUNCTION tidemark.stone_in(open_stone regclass) RETURNS bigint
LANGUAGE sql VOLATILE AS $$
  SELECT coalesce(pg_catalog.pg_sequence_last_value(open_stone), 0) >> 48
$$;
