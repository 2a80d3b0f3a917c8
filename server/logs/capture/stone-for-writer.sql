-- The stone that writers append to. Opening the sequence again takes a fresh lock, which makes a
-- transaction that was already open notice a stone attached since; its result adds nothing.
CREATE OR REPLACE FUNCTION tidemark.stone_for_writer(open_stone regclass) RETURNS smallint
LANGUAGE sql VOLATILE AS $$
  SELECT (tidemark.stone_in(open_stone) + 0 * pg_relation_is_updatable(open_stone, false))::smallint
$$;
