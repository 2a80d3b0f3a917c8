-- The stones in which a purge to `mark` has work: those that can go whole, then the others, oldest first.
-- A sealed stone can go whole when its bound proves it consumed, or else when the index shows nothing
-- pending in it. `is_unasked` says that nobody will ask for its lock meanwhile: no reader, since it is proven
-- consumed or they take turns with the purge, and no late writer.
--
-- Under steady writes the newest sealed stone always has a few pending rows. Deleting the others would
-- leave dead rows and return no space, so long patience gives its readers ten minutes to finish it.
CREATE OR REPLACE FUNCTION tidemark.purgeable_stones(log_id integer, mark tidemark.log_position, patience text)
RETURNS TABLE (number smallint, goes_whole boolean, is_unasked boolean) LANGUAGE plpgsql STABLE ROWS 10 AS $$
#variable_conflict use_variable
DECLARE
  proven smallint[] := tidemark.consumed_stones(log_id, mark);
  may_truncate boolean := (tidemark.policy_of(log_id)).reclaim = 'truncate';
BEGIN
  RETURN QUERY
  SELECT s.number, whole.goes, s.number = ANY (proven)
           OR (tidemark.is_timestamp_log(log_id) AND s.sealed_below <= pg_snapshot_xmin(pg_current_snapshot()))
  FROM tidemark.stones s, tidemark.stone_table(log_id, s.number) AS stone, LATERAL (
    SELECT CASE WHEN NOT may_truncate OR s.sealed_below IS NULL OR to_regclass(stone) IS NULL THEN false
                WHEN s.number = ANY (proven) THEN true
                ELSE tidemark.stone_holds(stone, mark, true) IS FALSE END OFFSET 0
  ) AS whole (goes)
  WHERE s.log_id = log_id AND CASE
    WHEN whole.goes THEN true
    WHEN patience = 'long' AND may_truncate AND s.sealed_at > now() - interval '10 minutes'
         AND tidemark.stone_bytes(stone, true) > pg_size_bytes('1MB') THEN false
    ELSE tidemark.stone_holds(stone, mark, false) END
  ORDER BY whole.goes DESC, s.sealed_below, s.number;
END $$;
