-- Counts a stone's rows that are pending, or else consumed, at a position; without a position, all rows.
-- The count is exact below `exact_below` rows (NULL: always). From there on it is worked out from
-- `sample_pages` evenly spaced pages, which is close because a stone is filled in order. A stone whose rows
-- are all wanted is not read if count_sealed() has been there.
CREATE OR REPLACE FUNCTION tidemark.count_stone(
  stone text, p tidemark.log_position, pending boolean, exact_below bigint, sample_pages integer,
  OUT row_count bigint, OUT is_estimate boolean
) LANGUAGE plpgsql STABLE AS $$
DECLARE
  pages bigint := coalesce(tidemark.stone_bytes(stone, true) / current_setting('block_size')::integer, 0);
  ids integer[] := regexp_match(stone, '(\d+)_stone_(\d+)$');
BEGIN
  SELECT s.row_count, false INTO row_count, is_estimate FROM tidemark.stones s
  WHERE s.log_id = ids[1] AND s.number = ids[2] AND s.row_count IS NOT NULL AND pages > 0
    AND (p.snapshot IS NULL OR (NOT pending AND s.number = ANY (tidemark.consumed_stones(s.log_id, p))));
  IF FOUND THEN RETURN; END IF;

  IF p.snapshot IS NULL THEN
    p := tidemark.first_position();
    pending := true;
  END IF;
  row_count := CASE WHEN pages = 0 THEN '0' ELSE
    tidemark.peek(format('SELECT count(*) FROM (%s) AS r', tidemark.stone_rows_query(stone, pending, exact_below)), p) END;
  is_estimate := row_count IS NULL OR (row_count >= exact_below) IS TRUE;

  IF row_count IS NULL THEN
    row_count := (SELECT greatest(reltuples, 0) FROM pg_class WHERE oid = to_regclass(stone) AND pending);
  ELSIF is_estimate THEN
    row_count := greatest(row_count, tidemark.peek(format(
      'SELECT round(avg(found) * %s) FROM (%s) AS page', pages, tidemark.sample_query(stone, pending, pages, sample_pages)), p)::bigint);
    is_estimate := true;
  END IF;
  row_count := coalesce(row_count, 0);
END $$;
