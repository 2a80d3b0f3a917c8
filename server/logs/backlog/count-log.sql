-- count_stone() for each stone of a log that can hold such rows. Up to 32 MB of stones are counted exactly.
-- Beyond that they share a fixed allowance of rows and pages, so the cost does not grow with the log.
--
-- Whoever asks again every few seconds sets tidemark.glance, and gets an exact total only below 10,000 rows.
CREATE OR REPLACE FUNCTION tidemark.count_log(log_id integer, p tidemark.log_position, pending boolean)
RETURNS TABLE (number smallint, row_count bigint, is_estimate boolean) LANGUAGE plpgsql STABLE ROWS 10 AS $$
DECLARE
  is_glance boolean := current_setting('tidemark.glance', true) = 'on';
  allowed bigint := 10000;
  s record;
BEGIN
  p := tidemark.in_log(log_id, p);
  FOR s IN
    SELECT u.*, (count(*) OVER ())::integer AS sharers, sum(u.heap_bytes) OVER () > pg_size_bytes('32MB') AS is_large
    FROM tidemark.unconsumed_stones(log_id, CASE WHEN pending THEN p END) AS u
  LOOP
    SELECT s.number, counted.row_count, counted.is_estimate INTO number, row_count, is_estimate
    FROM tidemark.count_stone(s.stone, p, pending,
                              CASE WHEN is_glance THEN greatest(allowed, 500) WHEN s.is_large THEN 50000 / s.sharers END,
                              CASE WHEN is_glance THEN greatest(64 / s.sharers, 16) ELSE 2000 / s.sharers END) AS counted;
    allowed := allowed - row_count;
    RETURN NEXT;
  END LOOP;
END $$;
