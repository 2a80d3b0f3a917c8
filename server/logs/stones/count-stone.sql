-- Counts a stone's rows that are pending, or else consumed, at a position; without a position, all rows.
-- The count is exact below `exact_below` rows (NULL: always). From there on it is worked out from
-- `sample_pages` evenly spaced pages, which is close because a stone is filled in order.
CREATE OR REPLACE FUNCTION tidemark.count_stone(
  stone text, p tidemark.log_position, pending boolean, exact_below bigint, sample_pages integer,
  OUT row_count bigint, OUT is_estimate boolean
) LANGUAGE plpgsql STABLE AS $$
DECLARE
  pages bigint := coalesce(tidemark.stone_bytes(stone, true) / current_setting('block_size')::integer, 0);
  sampled bigint := least(pages, sample_pages);
BEGIN
  IF p.snapshot IS NULL THEN
    p := ROW('1:1:', '1', 0, NULL);
    pending := true;
  END IF;
  row_count := CASE WHEN pages = 0 THEN '0' ELSE
    tidemark.peek(format('SELECT count(*) FROM (%s) AS r', tidemark.stone_rows_query(stone, pending, exact_below)), p) END;
  is_estimate := row_count IS NULL OR (row_count >= exact_below) IS TRUE;

  IF row_count IS NULL THEN
    row_count := (SELECT greatest(reltuples, 0) FROM pg_class WHERE oid = to_regclass(stone) AND pending);
  ELSIF is_estimate THEN
    row_count := greatest(row_count, tidemark.peek(format(
      $sql$SELECT round(avg(page.found) * %2$s)
           FROM generate_series(0, %3$s - 1) AS n, div((2 * n + 1) * %2$s::numeric, 2 * %3$s) AS block, LATERAL (
             SELECT count(*) FILTER (WHERE tidemark.is_pending(r.xid, r.seq, $1) = %4$L) AS found FROM %1$s AS r
             WHERE r.ctid >= format('(%%s,0)', block)::tid AND r.ctid < format('(%%s,0)', block + 1)::tid
           ) AS page$sql$, stone, pages, sampled, pending), p)::bigint);
    is_estimate := true;
  END IF;
  row_count := coalesce(row_count, 0);
END $$;
