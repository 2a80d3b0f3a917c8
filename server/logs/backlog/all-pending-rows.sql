-- pending_rows() for the views that have any. Readers that lack the same oldest change are counted once.
CREATE OR REPLACE FUNCTION tidemark.all_pending_rows() RETURNS TABLE (view_id integer, row_count bigint)
LANGUAGE plpgsql STABLE SET jit = off AS $$
BEGIN
  RETURN QUERY
  WITH counted AS MATERIALIZED (
    SELECT alike.readers, (SELECT coalesce(sum(c.row_count), 0) FROM tidemark.count_log(alike.log_id, s.position, true) c) AS found
    FROM (SELECT b.log_id, array_agg(b.view_id) AS readers FROM tidemark.reader_backlogs(NULL) AS b GROUP BY b.log_id, b.oldest_change) AS alike
    JOIN tidemark.mview_states s ON s.view_id = alike.readers[1]
  )
  SELECT reader, sum(c.found)::bigint FROM counted c, unnest(c.readers) AS reader GROUP BY reader;
END $$;
