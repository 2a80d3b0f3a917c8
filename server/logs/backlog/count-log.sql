-- count_stone() for each stone of a log that can hold such rows. Up to 32 MB a log is counted exactly.
-- Beyond that its stones share a fixed allowance of rows and pages, so the cost does not grow with the log.
CREATE OR REPLACE FUNCTION tidemark.count_log(log_id integer, p tidemark.log_position, pending boolean)
RETURNS TABLE (number smallint, row_count bigint, is_estimate boolean) LANGUAGE plpgsql STABLE ROWS 10 AS $$
#variable_conflict use_variable
DECLARE
  skipped smallint[] := CASE WHEN pending THEN tidemark.consumed_stones(log_id, p) ELSE '{}' END;
  numbers smallint[];
  is_large boolean;
BEGIN
  SELECT array_agg(s.number), sum(bytes) > pg_size_bytes('32MB') INTO numbers, is_large
  FROM tidemark.stones s, tidemark.stone_bytes(tidemark.stone_table(log_id, s.number), true) AS bytes
  WHERE s.log_id = log_id AND s.number <> ALL (skipped) AND bytes > 0;

  RETURN QUERY
  SELECT n, counted.row_count, counted.is_estimate
  FROM unnest(numbers) AS n, tidemark.count_stone(
    tidemark.stone_table(log_id, n), p, pending,
    CASE WHEN is_large THEN 50000 / cardinality(numbers) END, 2000 / cardinality(numbers)) AS counted;
END $$;
