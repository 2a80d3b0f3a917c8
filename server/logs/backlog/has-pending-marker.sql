-- Whether a TRUNCATE, or a change that could not be logged, is pending at a position. No index finds
-- markers, so only the first thousand pending rows of each stone are searched; a refresh sees them all.
CREATE OR REPLACE FUNCTION tidemark.has_pending_marker(log_id integer, p tidemark.log_position) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
  p := tidemark.in_log(log_id, p);
  RETURN EXISTS (
    SELECT FROM tidemark.unconsumed_stones(log_id, p) AS s
    WHERE tidemark.peek(
      format('EXISTS (SELECT FROM (%s) AS r WHERE weight = 0)', tidemark.stone_rows_query(s.stone, true, 1000)), p)::boolean
  );
END $$;
