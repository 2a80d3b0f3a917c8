-- Whether a stone holds a committed row that is pending, or else consumed, at a position; NULL if unknown.
CREATE OR REPLACE FUNCTION tidemark.stone_holds(stone text, p tidemark.log_position, pending boolean) RETURNS boolean
LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN tidemark.stone_bytes(stone, true) = 0 THEN false
              ELSE tidemark.peek(format('EXISTS (%s)', tidemark.stone_rows_query(stone, pending, 1)), p)::boolean END
$$;
