-- What a purge to `mark` would take from each stone of a log, and what it would leave.
CREATE OR REPLACE FUNCTION tidemark.analyse_stones(log_id integer, mark tidemark.log_position)
RETURNS TABLE (
  number smallint, state text, sealed_at timestamptz, bytes bigint, bytes_to_go bigint,
  rows_to_go bigint, rows_to_stay bigint, is_estimate boolean
) LANGUAGE plpgsql STABLE ROWS 10 AS $$
#variable_conflict use_variable
DECLARE
  open smallint := tidemark.open_stone(log_id);
  -- No row of a restored log is of any use.
  restored boolean := tidemark.log_was_restored(log_id);
  returns_space boolean := (tidemark.policy_of(log_id)).reclaim = 'truncate';
BEGIN
  RETURN QUERY
  SELECT s.number,
         CASE WHEN s.number = open THEN 'open' WHEN s.sealed_below IS NOT NULL THEN 'sealed'
              WHEN heap > 0 THEN 'closing' ELSE 'spare' END,
         s.sealed_at, coalesce(total, 0),
         CASE WHEN coalesce(heap, 0) = 0 OR NOT returns_space THEN 0 WHEN n.stay = 0 THEN total
              ELSE div(total::numeric * n.go, n.go + n.stay)::bigint END,
         n.go, n.stay, (going.is_estimate OR staying.is_estimate) IS TRUE
  FROM tidemark.stones s
  LEFT JOIN tidemark.count_log(log_id, CASE WHEN NOT restored THEN mark END, false) AS going USING (number)
  LEFT JOIN (SELECT * FROM tidemark.count_log(log_id, mark, true) WHERE NOT restored) AS staying USING (number),
  tidemark.stone_bytes(tidemark.stone_table(log_id, s.number), true) AS heap,
  tidemark.stone_bytes(tidemark.stone_table(log_id, s.number), false) AS total,
  LATERAL (SELECT coalesce(going.row_count, 0), coalesce(staying.row_count, 0)) AS n (go, stay)
  WHERE s.log_id = log_id ORDER BY s.number;
END $$;
