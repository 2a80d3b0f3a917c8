-- Whether a stone that may have held rows pending for a position was truncated after the caller's snapshot,
-- which then shows the catalog's former file for it. Ask after reading the log, as its locks keep the answer true.
CREATE OR REPLACE FUNCTION tidemark.lost_a_stone(log_id integer, since tidemark.log_position) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
  consumed smallint[] := tidemark.consumed_stones(log_id, since);
BEGIN
  RETURN EXISTS (
    SELECT FROM tidemark.stones s, to_regclass(tidemark.stone_table(s.log_id, s.number)) AS stone
    WHERE s.log_id = lost_a_stone.log_id AND s.number <> ALL (consumed)
      AND (SELECT c.relfilenode FROM pg_catalog.pg_class c WHERE c.oid = stone) IS DISTINCT FROM pg_relation_filenode(stone)
  );
END $$;
