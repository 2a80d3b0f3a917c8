-- count_stone() for each stone of a log that can hold such rows. Up to 32 MB of stones are counted exactly.
-- Beyond that they share a fixed allowance of rows and pages, so the cost does not grow with the log.
CREATE OR REPLACE FUNCTION tidemark.count_log(log_id integer, p tidemark.log_position, pending boolean)
RETURNS TABLE (number smallint, row_count bigint, is_estimate boolean) LANGUAGE plpgsql STABLE ROWS 10 AS $$
BEGIN
  p := tidemark.in_log(log_id, p);
  RETURN QUERY
  SELECT s.number, counted.row_count, counted.is_estimate
  FROM (
    SELECT u.*, (count(*) OVER ())::integer AS sharers, sum(u.heap_bytes) OVER () > pg_size_bytes('32MB') AS is_large
    FROM tidemark.unconsumed_stones(log_id, CASE WHEN pending THEN p END) AS u
  ) AS s, tidemark.count_stone(s.stone, p, pending, CASE WHEN s.is_large THEN 50000 / s.sharers END, 2000 / s.sharers) AS counted;
END $$;
