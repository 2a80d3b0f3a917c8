-- log_backlog() for the logs of some views, or with NULL of all. Each log is looked at once.
CREATE OR REPLACE FUNCTION tidemark.reader_backlogs(view_ids integer[])
RETURNS TABLE (view_id integer, log_id integer, oldest_change timestamptz, has_marker boolean)
LANGUAGE plpgsql STABLE ROWS 100 AS $$
BEGIN
  RETURN QUERY
  SELECT l.readers[b.place], l.log_id, b.oldest_change, b.has_marker
  FROM (
    SELECT r.log_id, array_agg(r.view_id) AS readers, array_agg(s.position) AS positions
    FROM tidemark.mlog_readers r JOIN tidemark.mview_states s ON s.view_id = r.view_id
    WHERE (view_ids IS NULL OR r.view_id = ANY (view_ids)) AND (s.position).snapshot IS NOT NULL
    GROUP BY r.log_id
  ) AS l, tidemark.log_backlog(l.log_id, l.positions) AS b;
END $$;
